"""What the trainers of n-tuple networks share. They run on two threads, and need no torch."""

from concurrent.futures import ThreadPoolExecutor

from ai.core.weights import Arrays, Weights
from ai.training.run_folder import Metrics
from ai.training.settings import RunSettings
from tilegame.errors import OptionError


class TableTrainer:
    def __init__(self, kind: str, tables: Arrays, settings: RunSettings, device: str) -> None:
        if device != "cpu":
            raise OptionError("`device` is for the DQN: this agent trains on the CPU")
        self.kind, self.tables = kind, tables
        self.deal, self.seed = settings.deal, settings.seed or 0
        self.threads = ThreadPoolExecutor(2)

    def step(self, number: int, progress: float) -> Metrics:
        raise NotImplementedError

    def status(self, steps: int, progress: float) -> Metrics:
        return {}

    def model(self) -> Weights:
        tables = {name: table.copy() for name, table in self.tables.items()}
        return Weights(self.kind, tables, {}, format=1)

    def better(self, last: Weights, best: Weights, steps: int) -> Weights:
        """A table improves to the end of a run, by less than a quick validation can see."""
        return last

    def state(self) -> Arrays:
        return self.model().arrays

    def restore(self, state: Arrays) -> None:
        for name, table in self.tables.items():
            table[:] = state[name]

    def go_on_from(self, steps: int) -> None:
        """No step depends on how many came before it."""

    def warm_up(self) -> None:
        state = self.state()
        self.step(0, 1.0)
        self.restore(state)

    def close(self) -> None:
        self.threads.shutdown()
