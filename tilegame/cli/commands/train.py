from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from ai.dqn.settings import DqnSettings
from ai.training.settings import RunSettings
from tilegame.engine.rng import fresh_seed
from tilegame.errors import TilegameError


def train(
    *,
    agent: Literal["dqn", "planner"] | None = None,
    out: Path | None = None,
    resume: Path | None = None,
    device: Literal["cpu", "cuda", "mps"] = "cpu",
    settings: Annotated[
        DqnSettings | None, Parameter(name="*", group="Settings", negative_bool="no-")
    ] = None,
) -> None:
    """Train an agent, for five minutes by default. Ctrl+C saves the run.

    Parameters
    ----------
    agent
        dqn by default. Of the settings, planner takes --minutes, --steps, --seed and --deal.
    out
        A new folder for the run. By default it goes in your data folder.
    resume
        Go on with the run in this folder, with the settings that it has.
    device
        Where torch does the DQN's matrix products.
    """
    from ai.training.run_folder import SETTINGS_OF, RunFolder
    from tilegame.cli.reports.training import new_trainer, run_training
    from tilegame.storage.runs import claim_run_folder

    usual = asdict(DqnSettings())
    changed = {k: v for k, v in asdict(settings or DqnSettings()).items() if v != usual[k]}
    if resume:
        if out:
            raise TilegameError("--resume goes on in the run's own folder, so it takes no --out")
        folder = RunFolder(resume)
        kind, chosen = folder.load_settings()
        _check_unchanged({"agent": agent or kind, **changed}, {"agent": kind, **asdict(chosen)})
        trainer = new_trainer(chosen, device)
    else:
        kind = agent or "dqn"
        chosen = _settings_for(kind, SETTINGS_OF[kind], changed)
        trainer = new_trainer(chosen, device)
        folder = RunFolder(claim_run_folder(kind, out))
        folder.save_settings(kind, chosen)
    run_training(kind, trainer, chosen, folder, resuming=resume is not None)


def _option(setting: str) -> str:
    return f"--{setting.replace('_', '-')}"


def _settings_for(agent: str, kind: type[RunSettings], changed: dict[str, object]) -> RunSettings:
    for setting in changed.keys() - {field.name for field in fields(kind)}:
        raise TilegameError(f"{_option(setting)} is for --agent dqn, not {agent}")
    settings = kind(**changed)  # type: ignore[arg-type]
    return replace(settings, seed=fresh_seed()) if settings.seed is None else settings


def _check_unchanged(given: dict[str, object], saved: dict[str, object]) -> None:
    for setting, value in given.items():
        if value != saved.get(setting):
            raise TilegameError(f"--resume keeps the run's settings: leave out {_option(setting)}")
