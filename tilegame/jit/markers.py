"""Marks for code that runs both as plain Python and inside Numba kernels.

The marks only take note, and `compiler` hands the notes to Numba. So a human's move runs the same
rules as a kernel does, without waiting for Numba to load or compile.
"""

import threading
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
Register = Callable[[Callable[..., Any], tuple[int, ...] | None], None]
"""Takes a marked function, and its values if it is a table."""

_waiting: list[tuple[Callable[..., Any], tuple[int, ...] | None]] = []
_register: Register = lambda function, values: _waiting.append((function, values))  # noqa: E731
_lock = threading.Lock()


def hand_over(register: Register) -> None:
    """Pass on all that is marked, now and from now on."""
    global _register
    with _lock:
        _register = register
        while _waiting:
            register(*_waiting.pop())


def jitable(function: Function) -> Function:
    """Let kernels call this function. Python callers get it unchanged."""
    with _lock:
        _register(function, None)
    return function


def table(entries: Iterable[int]) -> Callable[[int], int]:
    """A look-up by index: a tuple to Python, a constant array to kernels."""
    values = tuple(entries)

    def lookup(index: int) -> int:
        return values[index]

    with _lock:
        _register(lookup, values)
    return lookup


def count_bits(word: int) -> int:
    """The set bits of a word that is not negative. One instruction in a kernel."""
    return word.bit_count()


def lowest_bit(word: int) -> int:
    """The index of the lowest set bit of a word that is not 0. One instruction in a kernel."""
    return (word & -word).bit_length() - 1


def wrapping_product(first: int, second: int) -> int:
    """The low 63 bits of a product. In a kernel, a plain `*` that overflows is undefined."""
    return (first * second) & ((1 << 63) - 1)
