"""Marks for code that runs both as plain Python and inside Numba kernels.

The marks only take note, and `compiler` hands the notes to Numba. So a human's move runs the same
rules as a kernel does, without waiting for Numba to load or compile.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
Lookup = Callable[[int], int]

unregistered_functions: list[Callable[..., Any]] = []
unregistered_tables: list[tuple[Lookup, tuple[int, ...]]] = []


def jitable(function: Function) -> Function:
    """Let kernels call this function. Python callers get it unchanged."""
    unregistered_functions.append(function)
    return function


def table(entries: Iterable[int]) -> Lookup:
    """A look-up by index: a tuple to Python, a constant array to kernels."""
    values = tuple(entries)

    def lookup(index: int) -> int:
        return values[index]

    unregistered_tables.append((lookup, values))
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
