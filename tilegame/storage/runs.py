"""Where training runs go, and which of them finished last."""

import time
from itertools import count
from pathlib import Path

from tilegame.errors import TilegameError
from tilegame.io.files import read_json, write_json
from tilegame.io.paths import data_folder

FORMAT = 1


def claim_run_folder(agent: str, chosen: Path | None) -> Path:
    """A folder that holds nothing yet, so that no earlier run is overwritten."""
    try:
        if chosen is None:
            return _new_dated_folder(agent)
        if chosen.exists() and (not chosen.is_dir() or any(chosen.iterdir())):
            raise TilegameError(
                f"{chosen} is in use: choose a new or empty folder, or go on with --resume"
            )
        chosen.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TilegameError(f"cannot create {error.filename}: {error.strerror}") from error
    return chosen


def _new_dated_folder(agent: str) -> Path:
    runs, name = data_folder() / "runs", f"{time.strftime('%Y-%m-%d-%H%M')}-{agent}"
    runs.mkdir(parents=True, exist_ok=True)
    numbers = count(1)
    while True:
        number = next(numbers)
        folder = runs / (name if number == 1 else f"{name}-{number}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        return folder


def _index_path() -> Path:
    return data_folder() / "finished-dqn-runs.json"


def finished_dqn_runs() -> list[Path]:
    """Oldest first, wherever `--out` put them. Runs that have since been deleted are left out."""
    runs = read_json(_index_path(), FORMAT, "list of runs", missing={"runs": []}).get("runs")
    if not isinstance(runs, list) or not all(isinstance(run, str) for run in runs):
        raise TilegameError(f"{_index_path()} is not a list of runs")
    # A relative path is from the data folder, which can therefore be moved.
    return [folder for run in runs if (folder := data_folder() / run).is_dir()]


def note_finished_dqn_run(folder: Path) -> None:
    home, runs = data_folder().resolve(), [run.resolve() for run in (*finished_dqn_runs(), folder)]
    names = [str(run.relative_to(home) if run.is_relative_to(home) else run) for run in runs]
    write_json(_index_path(), {"format": FORMAT, "runs": names})
