"""How our learners use torch: on which device, and with which of its settings."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import torch

from tilegame.errors import OptionError


def check_device(name: str) -> None:
    available = torch.cuda.is_available() if name == "cuda" else torch.backends.mps.is_available()
    if name != "cpu" and not available:
        raise OptionError(
            f"`device` {name} is not available: torch {torch.__version__} finds no such device "
            "here. Leave the option out to train on the CPU"
        )


@contextmanager
def small_matrices() -> Iterator[None]:
    """torch's settings for a small network. Afterwards, the caller's are as they were."""
    products = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    threads = torch.get_num_threads()
    precision = products.fp32_precision
    torch.set_num_threads(1)  # more only get in the way
    products.fp32_precision = "bf16"  # twice as fast where it is built in, and ignored elsewhere
    # RMSprop's averages for an idle unit decay into denormal numbers, which are very slow.
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
        products.fp32_precision = precision
        torch.set_flush_denormal(False)


def second_core() -> ThreadPoolExecutor:
    """A thread on which to gather the next batch, while this one is learned from."""
    return ThreadPoolExecutor(1, "gather", torch.set_flush_denormal, (True,))


def set_learning_rate(optimiser: torch.optim.Optimizer, rate: float) -> None:
    for group in optimiser.param_groups:
        group["lr"] = rate
