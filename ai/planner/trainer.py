"""Trains the planner's two tables side by side, one thread each."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from ai.core.weights import Arrays, Weights
from ai.evaluation.config import EvalConfig
from ai.evaluation.runner import mean_score
from tilegame.errors import OptionError
from ai.planner.agent import BONUS_DISCOUNT, MatchPlanner, Planner
from ai.planner.beam_search import BeamStage, Objective, new_search
from ai.planner.ntuple import KIND, STORED_NAMES, TABLE_SIZE, NTupleNetwork
from ai.planner.td_learning import EPSILON, RISK_RATE, learn_bonus_value, learn_risk
from ai.training.loop import Metrics
from ai.training.settings import RunSettings
from tilegame.engine.bitboard import CELL_COUNT, NO_CELLS
from tilegame.engine.deal import DEALS, Deal, piece_chances
from tilegame.engine.pieces import PIECES
from tilegame.engine.rng import TRAINING, VALIDATION, fold_in
from tilegame.modes.match import DEFAULT_ROUNDS

_BOARDS_A_STEP, _ROUNDS_A_STEP = 4_000, 1_000
_BONUS_RATE = 0.0003
_RISK_DISCOUNT = 0.9
_PRACTICE = (BeamStage(6, 6, 0.0), BeamStage(32, CELL_COUNT, math.inf))
_PRACTICE_OBJECTIVE = Objective(True, BONUS_DISCOUNT, 150.0)


def _harsh_chances(deal: Deal) -> NDArray[np.float64]:
    """The deal with five-cell pieces twice as likely, and square3 three times.

    A player who sees the whole hand loses only to a run of large pieces, so that is the luck that
    the evaluator should expect.
    """
    chances = np.array(piece_chances(deal)) * [1, *((piece.size + 3) // 4 for piece in PIECES)]
    return np.asarray(chances / chances.sum())


class PlannerTrainer:
    def __init__(self, settings: RunSettings, device: str = "cpu") -> None:
        if device != "cpu":
            raise OptionError("`device` is for the DQN: the planner trains on the CPU")
        self._deal, self._seed = settings.deal, settings.seed or 0
        self._network = NTupleNetwork(*np.zeros((2, TABLE_SIZE), np.float32))
        self._boards = [NO_CELLS, NO_CELLS]
        self._helper = ThreadPoolExecutor(1)

    def step(self, number: int, progress: float) -> Metrics:
        return self._learn(number, 1 - progress)

    def go_on_from(self, steps: int) -> None:
        """No step depends on how many came before it."""

    def status(self, steps: int, progress: float) -> Metrics:
        return {}

    def warm_up(self) -> None:
        boards = self._boards
        self._learn(0, 0.0)
        self._boards = boards

    def _learn(self, number: int, pace: float) -> Metrics:
        risk, bonus_value = self._network
        deal, seed = DEALS.index(self._deal), fold_in(fold_in(self._seed, TRAINING), number)
        # The helper reads a copy of the risk table, so the threads' timing cannot change a run.
        search = new_search(NTupleNetwork(risk.copy(), bonus_value), _PRACTICE, _PRACTICE_OBJECTIVE)
        for_points = self._helper.submit(
            learn_bonus_value,
            search,
            self._boards[1],
            deal,
            seed,
            _ROUNDS_A_STEP,
            pace * _BONUS_RATE,
        )
        chances, rate = _harsh_chances(self._deal), pace * RISK_RATE
        board, loss = learn_risk(
            risk,
            self._boards[0],
            deal,
            chances,
            seed,
            _BOARDS_A_STEP,
            rate,
            _RISK_DISCOUNT,
            EPSILON,
        )
        self._boards = [board, for_points.result()]
        return {"loss": loss}

    def model(self) -> Weights:
        return Weights(
            KIND, {n: t.copy() for n, t in zip(STORED_NAMES, self._network, strict=True)}, {}, format=1)

    def agent(self, model: Weights) -> Planner:
        return Planner(model)

    def validate(self, model: Weights, steps: int) -> Metrics:
        """Points in a match. Whole games soon last too long to measure."""
        games, seed = min(100, max(2, steps // 8)), fold_in(self._seed, VALIDATION)
        config = EvalConfig(self._deal, seed, games, max_rounds=DEFAULT_ROUNDS)
        return {"score": mean_score(MatchPlanner(model, DEFAULT_ROUNDS), config)}

    def better(self, last: Weights, best: Weights, steps: int) -> Weights:
        """Match points cannot see a one-in-a-million risk, and that improves to the end."""
        return last

    def state(self) -> Arrays:
        return {**self.model().arrays, "boards": np.array(self._boards, np.int64)}

    def restore(self, state: Arrays) -> None:
        self._network = NTupleNetwork(*(state[name].copy() for name in STORED_NAMES))
        self._boards = [(top, bottom) for top, bottom in state["boards"].tolist()]

    def close(self) -> None:
        self._helper.shutdown()
