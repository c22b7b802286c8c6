"""Writes an evaluation's games to a folder, as records."""

import re
from pathlib import Path

from ai.evaluation.config import EvalConfig
from ai.evaluation.runner import Recorder
from tilegame.errors import TilegameError, check_range
from tilegame.io.files import write_atomically
from tilegame.records import MAX_ROUNDS


def folder_recorder(folder: Path, name: str, config: EvalConfig, repeat: int = 0) -> Recorder:
    """`repeat` counts the earlier agents of the same name."""
    check_range("with `record`, `max_rounds`", config.max_rounds, 1, MAX_ROUNDS - 1)
    stem = re.sub(r"[^\w-]", "-", name) + (f".{repeat + 1}" if repeat else "")
    prefix = f"{stem}-{config.deal}-{config.seed}"
    if any(folder.glob(f"{prefix}-*.json")):
        raise TilegameError(
            f"{folder} already holds these games ({prefix}-*): choose another folder"
        )

    def write(number: int, record: str) -> None:
        # Waiting for the disk would take longer than the game, which its seed can replay.
        write_atomically(folder / f"{prefix}-{number:06}.json", record.encode(), sync=False)

    return write
