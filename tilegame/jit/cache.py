"""Keeps compiled kernels between runs, through a class that is private to Numba."""

import hashlib
import os
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import FunctionCache

_PACKAGES = "tilegame.engine", "tilegame.jit", "tilegame.modes", "ai"
"""All that a kernel can call, or take a constant from."""
_DIGITS = 16
_FOLDERS = "kernels-" + "[0-9a-f]" * _DIGITS
_FOLDERS_KEPT = 3
_SECONDS_KEPT = 14 * 24 * 60 * 60
_lock = threading.Lock()


def enable_cache(dispatcher: Any, function: Callable[..., Any]) -> None:
    if folder := _cache_folder():
        with _lock:  # the setting is Numba's own, and other code in the process may rely on it
            usual = numba.config.CACHE_DIR
            numba.config.CACHE_DIR = str(folder)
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
    # Not by `tempfile`, which on Windows may retry almost for ever in such a folder.
    probe = folder / f"probe-{os.getpid()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()  # which also dates the folder
    except OSError:
        return None
    with suppress(OSError):  # another process may be doing the same
        _remove_old_folders(folder.parent)
    return folder


def _remove_old_folders(base: Path) -> None:
    """A few are kept for a while, since two releases may be installed side by side."""
    last_used = {path: path.stat().st_mtime for path in base.glob(_FOLDERS)}
    newest_first = sorted(last_used, key=last_used.__getitem__, reverse=True)
    for place, path in enumerate(newest_first):
        if place >= _FOLDERS_KEPT or time.time() - last_used[path] > _SECONDS_KEPT:
            shutil.rmtree(path, ignore_errors=True)


def _source_fingerprint() -> str:
    digest = hashlib.sha256()
    for package in _PACKAGES:
        for path in sorted(Path(str(resources.files(package))).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:_DIGITS]
