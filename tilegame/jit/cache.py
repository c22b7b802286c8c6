"""Keeps compiled kernels between runs. All use of Numba's private parts is in this file."""

import hashlib
import os
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import FunctionCache

_PACKAGES = "tilegame", "ai"
_lock = threading.Lock()


def enable_cache(dispatcher: Any, function: Callable[..., Any]) -> None:
    if folder := _cache_folder():
        with _lock:  # the setting is Numba's own, and other code in the process may rely on it
            usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
            try:
                dispatcher._cache = _OptionalCache(function)
            finally:
                numba.config.CACHE_DIR = usual


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """A full disk or a damaged file costs a compilation, where Numba's own cache would raise."""

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:  # unpickling a cut file can raise nearly anything
            with suppress(OSError):
                self.flush()  # saving reads the index too, so it needs a sound one
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):
            super().save_overload(*arguments)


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
    for package in _PACKAGES:
        for path in sorted(Path(str(resources.files(package))).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
