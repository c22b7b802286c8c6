"""The files of one training run."""

from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from ai.core.weights import Arrays, Weights, load_weights
from ai.dqn.settings import DqnSettings
from ai.training.settings import MODEL_FILE, RunSettings
from tilegame.errors import TilegameError
from tilegame.io.files import read_json, write_csv, write_json

FORMAT = 1
SETTINGS_OF: dict[str, type[RunSettings]] = {"dqn": DqnSettings, "planner": RunSettings}
_CHECKPOINT = "checkpoint"
_BEST = "best."


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def model(self) -> Path:
        return self.path / MODEL_FILE

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoint.safetensors"

    @property
    def curve(self) -> Path:
        return self.path / "curve.png"

    @property
    def _settings(self) -> Path:
        return self.path / "settings.json"

    def save_settings(self, agent: str, settings: RunSettings) -> None:
        write_json(self._settings, {"format": FORMAT, "agent": agent, **asdict(settings)})

    def load_settings(self) -> tuple[str, RunSettings]:
        stored = read_json(self._settings, FORMAT, "run settings")
        del stored["format"]
        try:
            agent = stored.pop("agent")
            values: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in stored.items()}
            settings = SETTINGS_OF[agent](**values)
            _check_whole_numbers(settings)
            return agent, settings
        except (KeyError, TypeError, ValueError, TilegameError) as error:
            message = f"{self._settings} does not hold a run's settings: {error}"
            raise TilegameError(message) from error

    def save_metrics(self, rows: list[dict[str, float]]) -> None:
        write_csv(self.path / "metrics.csv", rows)

    def save_checkpoint(self, state: Arrays, best: Weights, metadata: dict[str, Any]) -> None:
        """The best model goes in too, so that one atomic write holds the whole run."""
        Weights(_CHECKPOINT, _bundle(state, best), metadata).save(self.checkpoint)

    def load_checkpoint(
        self, like_state: Arrays, like_best: Weights
    ) -> tuple[Arrays, Weights, dict[str, Any]]:
        saved = load_weights(self.checkpoint, _CHECKPOINT)
        for name, like in _bundle(like_state, like_best).items():
            found = saved.arrays.get(name)
            if found is None or (found.shape, found.dtype) != (like.shape, like.dtype):
                raise TilegameError(
                    f"{self.checkpoint} does not match the run's settings: "
                    f"{name!r} is missing or has the wrong shape"
                )
        best = {name: saved.arrays[_BEST + name] for name in like_best.arrays}
        return saved.arrays, replace(like_best, arrays=best), saved.metadata


def _check_whole_numbers(settings: RunSettings) -> None:
    for setting in fields(settings):
        value = getattr(settings, setting.name)
        has_fraction = any(
            isinstance(n, float) for n in (value if type(value) is tuple else [value])
        )
        if has_fraction and "float" not in str(setting.type):
            raise ValueError(f"{setting.name} must be a whole number")


def _bundle(state: Arrays, best: Weights) -> Arrays:
    return state | {_BEST + name: array for name, array in best.arrays.items()}
