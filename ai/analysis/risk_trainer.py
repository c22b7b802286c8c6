"""Trains the coach's two tables, one for each deal and on a thread each."""

import math

import numpy as np

from ai.analysis.risk import KIND, learn_from_rollouts, risk_search
from ai.core.weights import Weights
from ai.planner.beam_search import BeamStage
from ai.planner.ntuple import TABLE_SIZE
from ai.training.loop import Metrics
from ai.training.settings import RunSettings
from ai.training.table_trainer import TableTrainer
from tilegame.engine.deal import DEALS
from tilegame.engine.rng import TRAINING, VALIDATION, fold_in

_BOARDS_A_STEP, _RATE = 250, 0.0015
_PRACTICE = (BeamStage(6, 20, math.inf),)


class RiskTrainer(TableTrainer):
    def __init__(self, settings: RunSettings, device: str = "cpu") -> None:
        tables = {str(deal): np.zeros(TABLE_SIZE, np.float32) for deal in DEALS}
        super().__init__(KIND, tables, settings, device)

    def step(self, number: int, progress: float) -> Metrics:
        seed, rate = fold_in(fold_in(self.seed, TRAINING), number), _RATE * (1 - progress) ** 2

        def learn(deal: int) -> float:
            search = risk_search(self.tables[DEALS[deal]], _PRACTICE)
            return learn_from_rollouts(search, deal, seed, _BOARDS_A_STEP, rate)

        return {"loss": sum(self.threads.map(learn, range(len(DEALS)))) / len(DEALS)}

    def validate(self, model: Weights, steps: int) -> Metrics:
        """The chance that it gave to what then happened, as a geometric mean."""
        search = risk_search(model.arrays[self.deal].copy(), _PRACTICE)
        deal, seed = DEALS.index(self.deal), fold_in(self.seed, VALIDATION)
        return {
            "score": 100 * math.exp(-learn_from_rollouts(search, deal, seed, 1 + 5 * steps, 0.0))
        }
