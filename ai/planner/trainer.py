"""Trains the planner's two tables side by side, one thread each."""

import math

import numpy as np
from numpy.typing import NDArray

from ai.core.weights import Arrays, Weights
from ai.evaluation.config import EvalConfig
from ai.evaluation.runner import mean_score
from ai.planner.agent import BONUS_DISCOUNT, MatchPlanner
from ai.planner.beam_search import BeamStage, Objective, new_search
from ai.planner.ntuple import KIND, STORED_NAMES, TABLE_SIZE, NTupleNetwork
from ai.planner.td_learning import EPSILON, RISK_RATE, learn_bonus_value, learn_risk
from ai.training.loop import Metrics
from ai.training.settings import RunSettings
from ai.training.table_trainer import TableTrainer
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


class PlannerTrainer(TableTrainer):
    def __init__(self, settings: RunSettings, device: str = "cpu") -> None:
        tables = {name: np.zeros(TABLE_SIZE, np.float32) for name in STORED_NAMES}
        super().__init__(KIND, tables, settings, device)
        self._boards = [NO_CELLS, NO_CELLS]

    def step(self, number: int, progress: float) -> Metrics:
        (risk, bonus_value), pace = self.tables.values(), 1 - progress
        deal, seed = DEALS.index(self.deal), fold_in(fold_in(self.seed, TRAINING), number)
        # The helper reads a copy of the risk table, so the threads' timing cannot change a run.
        search = new_search(NTupleNetwork(risk.copy(), bonus_value), _PRACTICE, _PRACTICE_OBJECTIVE)
        for_points = self.threads.submit(
            learn_bonus_value,
            search,
            self._boards[1],
            deal,
            seed,
            _ROUNDS_A_STEP,
            pace * _BONUS_RATE,
        )
        chances, rate = _harsh_chances(self.deal), pace * RISK_RATE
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

    def validate(self, model: Weights, steps: int) -> Metrics:
        """Points in a match. Whole games soon last too long to measure."""
        games, seed = min(100, max(2, steps // 8)), fold_in(self.seed, VALIDATION)
        config = EvalConfig(self.deal, seed, games, max_rounds=DEFAULT_ROUNDS)
        return {"score": mean_score(MatchPlanner(model, DEFAULT_ROUNDS), config)}

    def state(self) -> Arrays:
        return {**super().state(), "boards": np.array(self._boards, np.int64)}

    def restore(self, state: Arrays) -> None:
        super().restore(state)
        self._boards = [(top, bottom) for top, bottom in state["boards"].tolist()]
