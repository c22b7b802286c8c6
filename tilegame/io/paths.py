"""Where the user's data lives."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    chosen = os.environ.get("TILEGAME_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("tilegame", False)
