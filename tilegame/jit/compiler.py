"""Compiles kernels with Numba."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba import int64
from numba.extending import intrinsic, overload, register_jitable

from tilegame.jit import markers
from tilegame.jit.cache import enable_cache
from tilegame.jit.markers import Function

# No kernel allocates, so none needs reference counts on its arrays or checks for division by zero.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = {**_OPTIONS, "forceinline": True}

# Kernels count on 64-bit integers that wrap, which NumPy's do not do quietly in plain Python.
numba.config.DISABLE_JIT = False


def kernel(function: Function) -> Function:
    """Compile a function on its first call. It runs without the GIL and may not allocate."""
    return _compiled(function, fastmath=False)


def vector_kernel(function: Function) -> Function:
    """A kernel whose sums may be taken in any order, so that they use vector instructions."""
    return _compiled(function, fastmath={"reassoc", "contract", "nsz", "nnan"})


def _compiled(function: Function, fastmath: bool | set[str]) -> Function:
    dispatcher = numba.njit(nogil=True, fastmath=fastmath, **_OPTIONS)(function)
    enable_cache(dispatcher, function)
    return cast(Function, dispatcher)


def _register(function: Callable[..., Any], values: tuple[int, ...] | None) -> None:
    if values is None:
        register_jitable(**_INLINED)(function)
    else:
        array = np.array(values, dtype=np.int64)
        _substitute(function, lambda index: array[np.uint64(index)])


def _substitute(function: Callable[..., Any], compiled: Callable[..., Any]) -> None:
    overload(function, jit_options=_INLINED, strict=False)(lambda *arguments: compiled)


@intrinsic  # type: ignore[untyped-decorator]
def _ctpop(_typing: Any, word: Any) -> Any:
    return int64(int64), lambda _, builder, __, values: builder.ctpop(*values)


@intrinsic  # type: ignore[untyped-decorator]
def _cttz(_typing: Any, word: Any) -> Any:
    return int64(int64), lambda _, builder, __, values: builder.cttz(*values, ir.IntType(1)(0))


@intrinsic  # type: ignore[untyped-decorator]
def _mul(_typing: Any, first: Any, second: Any) -> Any:
    return int64(int64, int64), lambda _, builder, __, values: builder.mul(*values)


_substitute(markers.count_bits, lambda word: _ctpop(word))
_substitute(markers.lowest_bit, lambda word: _cttz(word))
_substitute(markers.wrapping_product, lambda first, second: _mul(first, second) & ((1 << 63) - 1))
markers.hand_over(_register)
