"""Scratch space for kernels, which two threads must never use at once."""

from collections.abc import Callable
from typing import Generic, TypeVar

Space = TypeVar("Space")


class ScratchPool(Generic[Space]):
    """Each call borrows a space of its own. Taking from a list is atomic, so no lock is needed."""

    def __init__(self, make: Callable[[], Space]) -> None:
        self._make = make
        self._free = [make()]

    def take(self) -> Space:
        try:
            return self._free.pop()
        except IndexError:
            return self._make()

    def give_back(self, space: Space) -> None:
        """One that is not given back, as after an exception, is simply made again."""
        self._free.append(space)
