"""Trains the planner's two tables side by side, one thread each."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from ai.evaluation import Trial, mean_score
from ai.planner.player import PROMISE_DISCOUNT, MatchPlanner, Planner
from ai.planner.search import Effort, Goal, new_search
from ai.planner.self_play import learn_promise, learn_risk
from ai.planner.tables import KIND, TABLE_SIZE, Tables
from ai.run_settings import RunSettings
from ai.training import Metrics
from ai.weights import Arrays, Weights
from tilegame.engine.bitboard import CELL_COUNT, NO_CELLS
from tilegame.engine.deal import DEALS, Deal, piece_chances
from tilegame.engine.match import DEFAULT_ROUNDS
from tilegame.engine.pieces import PIECES
from tilegame.engine.seeds import TRAINING, VALIDATION, draw

_BOARDS_A_STEP, _ROUNDS_A_STEP = 4_000, 1_000
_RISK_RATE, _PROMISE_RATE = 0.003, 0.0003
_RISK_DISCOUNT = 0.9
_SLIPS = 0.03
_PRACTICE = (Effort(6, 6, 0.0), Effort(32, CELL_COUNT, math.inf))
_PRACTICE_GOAL = Goal(True, PROMISE_DISCOUNT, 150.0)


def _harsh_chances(deal: Deal) -> NDArray[np.float64]:
    """The deal with five-cell pieces twice as likely, and square3 three times.

    A player who sees the whole hand loses only to a run of large pieces, so that is the luck that
    the evaluator should expect.
    """
    chances = np.array(piece_chances(deal)) * [1, *((piece.size + 3) // 4 for piece in PIECES)]
    return np.asarray(chances / chances.sum())


class PlannerTrainer:
    def __init__(self, settings: RunSettings) -> None:
        self._deal, self._seed = settings.deal, settings.seed or 0
        self._tables = Tables(*np.zeros((2, TABLE_SIZE), np.float32))
        self._boards = [NO_CELLS, NO_CELLS]
        self._helper = ThreadPoolExecutor(1)

    def step(self, number: int, progress: float) -> Metrics:
        return self._learn(number, 1 - progress)

    def warm_up(self) -> None:
        boards = self._boards
        self._learn(0, 0.0)
        self._boards = boards

    def _learn(self, number: int, pace: float) -> Metrics:
        risk, promise = self._tables
        deal, seed = DEALS.index(self._deal), draw(draw(self._seed, TRAINING), number)
        # The helper reads a copy of the risk table, so the threads' timing cannot change a run.
        search = new_search(Tables(risk.copy(), promise), _PRACTICE, _PRACTICE_GOAL)
        for_points = self._helper.submit(
            learn_promise, search, self._boards[1], deal, seed, _ROUNDS_A_STEP, pace * _PROMISE_RATE
        )
        chances, rate = _harsh_chances(self._deal), pace * _RISK_RATE
        board, loss = learn_risk(
            risk, self._boards[0], deal, chances, seed, _BOARDS_A_STEP, rate, _RISK_DISCOUNT, _SLIPS
        )
        self._boards = [board, for_points.result()]
        return {"loss": loss}

    def model(self) -> Weights:
        return Weights(KIND, {name: t.copy() for name, t in self._tables._asdict().items()}, {})

    def agent(self, model: Weights) -> Planner:
        return Planner(model)

    def score(self, model: Weights, steps: int) -> float:
        """Points in a match. Whole games soon last too long to measure."""
        games, seed = min(100, max(2, steps // 8)), draw(self._seed, VALIDATION)
        trial = Trial(self._deal, seed, games, round_limit=DEFAULT_ROUNDS)
        return mean_score(MatchPlanner(model, DEFAULT_ROUNDS), trial)

    def better(self, last: Weights, best: Weights, steps: int) -> Weights:
        """Match points cannot see a one-in-a-million risk, and that improves to the end."""
        return last

    def state(self) -> Arrays:
        return {**self._tables._asdict(), "boards": np.array(self._boards, np.int64)}

    def restore(self, state: Arrays) -> None:
        self._tables = Tables(*(state[name].copy() for name in Tables._fields))
        self._boards = [(top, bottom) for top, bottom in state["boards"].tolist()]

    def close(self) -> None:
        self._helper.shutdown()
