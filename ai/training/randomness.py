"""The global generators of Python, NumPy and torch, which a learner may use freely."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


def seed_everything(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)  # `torch.manual_seed` would seed the GPUs too


@contextmanager
def own_randomness() -> Iterator[None]:
    """Afterwards, the caller's generators are as they were."""
    torch = sys.modules.get("torch")
    of_python = random.getstate()
    of_numpy = np.random.get_state()
    of_torch = torch.get_rng_state() if torch else None
    try:
        yield
    finally:
        random.setstate(of_python)
        np.random.set_state(of_numpy)
        if torch:
            torch.set_rng_state(of_torch)
