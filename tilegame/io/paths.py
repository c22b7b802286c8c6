"""Where the user's data lives, and the paths that they type."""

import os
from pathlib import Path

import platformdirs

from tilegame.errors import TilegameError

AnyPath = str | os.PathLike[str]


def data_folder() -> Path:
    chosen = os.environ.get("TILEGAME_HOME")
    return user_path(chosen) if chosen else platformdirs.user_data_path("tilegame", False)


def user_path(typed: AnyPath) -> Path:
    """With `~` for the home folder."""
    if not os.fspath(typed):
        raise TilegameError("a path must not be empty")
    path = Path(typed)
    first = path.parts[0] if path.parts else ""
    if not first.startswith("~") or os.path.exists(first):  # noqa: PTH110
        return path
    home = os.path.expanduser(first)  # noqa: PTH111 - this one never raises
    if not os.path.isdir(home):  # noqa: PTH112
        raise TilegameError(f"there is no home folder {first}: did you leave out a /?")
    return Path(home, *path.parts[1:])
