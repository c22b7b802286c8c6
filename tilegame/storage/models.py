"""Which model a name or a `--model` option stands for."""

from pathlib import Path

from ai.registry import ModelChoice
from ai.training.settings import MODEL_FILE
from tilegame.storage.runs import finished_dqn_runs


def usual_model(agent: str) -> ModelChoice | None:
    """For `dqn`, the latest finished run. None is the shipped model."""
    runs = finished_dqn_runs() if agent == "dqn" else []
    if run := next((run for run in reversed(runs) if (run / MODEL_FILE).exists()), None):
        return ModelChoice(run / MODEL_FILE, f"your run {run.name}")
    return None


def chosen_model(typed: str) -> ModelChoice | None:
    if typed.lower() == "shipped":
        return None
    path = Path(typed).expanduser()
    return ModelChoice(path / MODEL_FILE if path.is_dir() else path, typed)
