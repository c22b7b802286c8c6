"""Compiles kernels with Numba, and caches them between runs."""

import hashlib
import os
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
import platformdirs
from llvmlite import ir
from numba import int64
from numba.core.caching import FunctionCache
from numba.extending import intrinsic, overload, register_jitable

from tilegame.jit import markers
from tilegame.jit.markers import Function

# No kernel allocates, so none needs reference counts on its arrays or checks for division by zero.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = {**_OPTIONS, "forceinline": True}
_lock = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile a function on its first call. It runs without the GIL and may not allocate."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    if folder := _cache_folder():
        with _lock:  # the setting is Numba's own, and other code in the process may rely on it
            usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
            try:
                dispatcher._cache = _OptionalCache(function)
            finally:
                numba.config.CACHE_DIR = usual
    return cast(Function, dispatcher)


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """A full disk costs the next start some time, where Numba's own cache would raise."""

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)


def _register(function: Callable[..., Any], values: tuple[int, ...] | None) -> None:
    if values is None:
        register_jitable(**_INLINED)(function)
    else:
        array = np.array(values, dtype=np.int64)
        _substitute(function, lambda index: array[np.uint64(index)])


def _substitute(function: Callable[..., Any], compiled: Callable[..., Any]) -> None:
    overload(function, jit_options=_INLINED, strict=False)(lambda *arguments: compiled)


@cache
def _cache_folder() -> Path | None:
    """A folder named for the source, or None if none can be written.

    Numba alone would miss a change to a rule that a kernel in another file calls.
    """
    base = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("tilegame", False)
    folder = Path(base) / f"kernels-{_source_fingerprint()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def _source_fingerprint() -> str:
    digest = hashlib.sha256()
    for package in ("tilegame", "ai"):
        for path in sorted(Path(str(resources.files(package))).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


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
