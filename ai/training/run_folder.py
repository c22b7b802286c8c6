"""The files of one training run."""

import csv
import math
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ai.training.settings import RunSettings
from tilegame.errors import TilegameError
from tilegame.io.files import read_file, read_json, write_csv, write_json

if TYPE_CHECKING:  # it loads NumPy, which the list of runs can do without
    from ai.core.weights import Arrays, Weights

FORMAT = 2
FORMAT_1_DQN = "0.1 learner"
"""What stands for the method of a DQN run in format 1, which had only one."""
_CHECKPOINT = "checkpoint"
_BEST = "best."

Metrics = dict[str, float]


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def model(self) -> Path:
        return self.path / "model.safetensors"

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoint.safetensors"

    @property
    def curve(self) -> Path:
        return self.path / "curve.png"

    @property
    def settings(self) -> Path:
        return self.path / "settings.json"

    def runs(self) -> "list[RunFolder]":
        """This run, or those of each seed if the folder was made by `--seeds`."""
        inner = sorted(self.path.glob("seed-*/settings.json"), key=lambda p: (len(str(p)), p))
        return (
            [self] if self.settings.exists() or not inner else [RunFolder(p.parent) for p in inner]
        )

    def save_settings(self, agent: str, method: str, settings: RunSettings) -> None:
        head = {"format": FORMAT, "agent": agent, "method": method}
        write_json(self.settings, head | asdict(settings))

    def load_settings(self) -> tuple[str, str, dict[str, Any]]:
        """The agent, the method, and the settings as they were stored."""
        stored = read_json(self.settings, FORMAT, "run settings")
        agent, method = stored.pop("agent", None), stored.pop("method", None)
        if stored.pop("format") == 1:
            method = FORMAT_1_DQN if agent == "dqn" else agent
        if not (isinstance(agent, str) and isinstance(method, str)):
            raise TilegameError(f"{self.settings} does not hold a run's settings")
        return agent, method, stored

    def save_metrics(self, rows: list[Metrics], name: str = "metrics.csv") -> Path:
        write_csv(self.path / name, rows)
        return self.path / name

    def load_metrics(self) -> list[Metrics]:
        """The rows so far. Where a spreadsheet has saved over the file, the checkpoint has them."""
        try:
            text = read_file(self.path / "metrics.csv", 1_000_000, "metrics").decode("utf-8-sig")
            table = csv.DictReader(text.splitlines())
            rows = [{name: float(cell) for name, cell in row.items() if cell} for row in table]
            if not math.isfinite(sum(row["step"] + row["done"] + row["score"] for row in rows)):
                raise ValueError
        except (TilegameError, ValueError, KeyError, TypeError, csv.Error):
            rows = []
        if (not rows or rows[-1]["done"] < 1) and self.checkpoint.exists():
            return max(rows, self.load_checkpoint().metadata.get("checks", []), key=len)
        return rows

    def save_checkpoint(self, state: "Arrays", best: "Weights", progress: dict[str, Any]) -> None:
        """The best model goes in too, so that one atomic write holds the whole run."""
        replace(
            best, kind=_CHECKPOINT, arrays=_bundle(state, best), metadata=progress, format=FORMAT
        ).save(self.checkpoint)

    def load_checkpoint(self) -> "Weights":
        from ai.core.weights import load_weights

        saved = load_weights(self.checkpoint, _CHECKPOINT)
        if saved.format == 1:
            saved.metadata.pop("losses_since_check", None)
        return saved

    def unpack(
        self, saved: "Weights", like_state: "Arrays", like_best: "Weights"
    ) -> "tuple[Arrays, Weights]":
        """A checkpoint's state and best model, which must be shaped as the given ones are."""
        for name, like in _bundle(like_state, like_best).items():
            found = saved.arrays.get(name)
            if found is None or (found.shape, found.dtype) != (like.shape, like.dtype):
                raise TilegameError(
                    f"{self.checkpoint} does not match the run's settings: "
                    f"{name!r} is missing or has the wrong shape"
                )
        best = {name: saved.arrays[_BEST + name] for name in like_best.arrays}
        return saved.arrays, replace(like_best, arrays=best)


def _bundle(state: "Arrays", best: "Weights") -> "Arrays":
    return state | {_BEST + name: array for name, array in best.arrays.items()}
