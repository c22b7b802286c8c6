"""The replay buffer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

SAMPLE = np.dtype([(name, np.int64) for name in ("top", "bottom", "hand", "output", "next_hand")])
"""A position as the network sees it, the output played, and the hand dealt if this one runs out.

The textbook also stores the reward and the next position. Here the engine works both out again,
which keeps a sample to 40 bytes and works for any move, played or not.
"""

Samples = NDArray[Any]


class ReplayBuffer:
    """A ring: once it is full, each new sample replaces the oldest."""

    def __init__(self, capacity: int) -> None:
        self.samples = np.zeros(capacity, SAMPLE)
        self.added = 0

    def add(self, samples: Samples) -> None:
        self.samples.put(np.arange(self.added, self.added + len(samples)), samples, mode="wrap")
        self.added += len(samples)

    def draw(self, count: int, rng: np.random.Generator) -> Samples:
        return self.samples.take(rng.integers(min(self.added, len(self.samples)), size=count))

    def newest(self, count: int) -> Samples:
        return self.samples.take(np.arange(max(0, self.added - count), self.added), mode="wrap")
