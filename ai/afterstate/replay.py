"""The replay buffer of afterstates, each with the target that it had when it was played."""

import numpy as np

from ai.afterstate.inputs import AFTERSTATE_WORDS, Afterstates
from ai.core.weights import Floats

_NEWEST_SHARE = 1 / 3
"""Older targets came from a worse network."""


class ReplayBuffer:
    def __init__(self, capacity: int) -> None:
        self.afterstates = np.zeros((capacity, AFTERSTATE_WORDS), np.int64)
        self.targets = np.zeros(capacity, np.float32)
        self.added = 0

    def add(self, afterstates: Afterstates, targets: Floats) -> None:
        places = (self.added + np.arange(len(targets))) % len(self.targets)
        self.afterstates[places] = afterstates
        self.targets[places] = targets
        self.added += len(targets)

    def sample(self, count: int, rng: np.random.Generator) -> tuple[Afterstates, Floats]:
        reach = min(int(_NEWEST_SHARE * self.added) + 1, len(self.targets))
        ages = rng.integers(reach, size=count)
        places = (self.added - 1 - ages) % len(self.targets)
        return self.afterstates.take(places, axis=0), self.targets[places]
