"""What the learners of n-tuple networks share. They run on two threads, and need no torch."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import deepcopy
from typing import ClassVar

from ai.core.weights import Arrays, Weights
from ai.training.learner import Learner
from ai.training.settings import Settings
from tilegame.errors import OptionError


class TableLearner(Learner):
    unsaved: ClassVar[tuple[str, ...]] = ("threads",)

    def __init__(self, settings: Settings, device: str, kind: str, tables: Arrays) -> None:
        if device != "cpu":
            raise OptionError("`device` is for the networks in torch: this one trains on the CPU")
        super().__init__(settings, device)
        self.kind = kind
        self.tables = tables
        self.threads = ThreadPoolExecutor(2)

    @contextmanager
    def running(self) -> Iterator[None]:
        with self.threads:
            state = deepcopy(self.state_dict())
            self.update(0, 1.0, 0)  # compiles
            self.load_state_dict(state)
            yield

    def model(self) -> Weights:
        tables = {name: table.copy() for name, table in self.tables.items()}
        return Weights(self.kind, tables, {}, format=1)

    def final_model(self, last: Weights, best: Weights, steps: int) -> Weights:
        """A table improves to the end of a run, by less than a quick validation can see."""
        return last
