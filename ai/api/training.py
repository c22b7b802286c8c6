"""Starts, resumes and finishes training runs."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ai.registry.trainers import METHODS, MIGRATIONS, Migration, method_name
from ai.training import runs
from ai.training.loop import Metrics, Training
from ai.training.run_folder import RunFolder
from ai.training.settings import RunSettings
from tilegame.engine.rng import MAX_SEED, fresh_seed
from tilegame.errors import OptionError, TilegameError, check_whole, excerpt, one_of
from tilegame.io.files import remove_drafts

AnyPath = str | os.PathLike[str]
MAX_SEEDS = 100
_SHAPE = "hidden", "activation", "batch", "games", "buffer", "n_step", "turn_board", "sort_hand"
"""The settings that a run's stored state depends on."""


@dataclass(frozen=True)
class TrainResult:
    folder: Path
    model: Path
    steps: int
    seconds: float
    metrics: list[Metrics]
    """The rows of metrics.csv."""


class Run:
    """A run that is ready to train. Making one changes nothing on disk."""

    def __init__(
        self, method: str, settings: RunSettings, device: str, source: RunFolder | None = None
    ) -> None:
        self.name, self.method = method, METHODS[method]
        self.trainer = self.method.new_trainer(settings, device)
        self.settings, self._source = settings, source
        self.migration: Migration | None = None

    def open(self, folder: RunFolder) -> Training:
        training, source = Training(self.trainer, self.settings, folder), self._source
        # A run that died before its first step has neither file.
        if source and (source != folder or source.checkpoint.exists() or source.model.exists()):
            saved = source.load_checkpoint()
            if saved.format == 1 and self.migration:
                try:
                    saved = self.migration.checkpoint(saved, self.trainer.state())
                except (KeyError, ValueError, IndexError) as error:
                    raise TilegameError(f"{source.checkpoint} is damaged") from error
            training.restore(saved, source)
        self.training = training
        return training

    def train(self, callback: Callable[[Metrics], object] = lambda _: None) -> TrainResult:
        training, folder = self.training, self.training.folder
        if not training.progress.finished:
            remove_drafts(folder.path, older_than=0)
            training.save_checkpoint()  # first, so that the settings never promise a newer one
            folder.save_settings(self.method.agent, self.name, self.settings)
            try:
                training.run(callback)
            except TilegameError:
                if not (training.progress.steps or self._source):  # so the folder can be used again
                    folder.checkpoint.unlink(missing_ok=True)
                    folder.settings.unlink(missing_ok=True)
                raise
            in_data_folder = folder.path.resolve().parent == runs.runs_folder().resolve()
            if self.method.agent == "dqn" and in_data_folder and not runs.was_placed(folder.path):
                runs.use_as_dqn(folder.path)
        progress = training.progress
        return TrainResult(
            folder.path, folder.model, progress.steps, progress.seconds, progress.checks
        )


def plan_runs(
    method: str | None = None,
    agent: str | None = None,
    out: AnyPath | None = None,
    resume: AnyPath | None = None,
    device: str = "cpu",
    seeds: int = 1,
    given: Mapping[str, Any] = {},
) -> list[Callable[[], Run]]:
    """Check the options and claim the folders. Each run is built when its turn comes."""
    device = one_of("`device`", device, ("cpu", "cuda", "mps"))
    check_whole("`seeds`", seeds, 1, MAX_SEEDS)
    out_path = None if out is None else Path(out).expanduser()
    if resume is None:
        return _new_runs(method_name(agent, method), given, device, seeds, out_path)
    if seeds > 1:
        raise OptionError("`resume` keeps the run's settings: leave out `seeds`")
    source = RunFolder(runs.find_run(resume))
    if out_path and len(source.runs()) > 1:
        raise OptionError(f"`out` takes one run further, such as {source.runs()[0].path}")
    return [_resumed(run, agent, method, given, device, out_path) for run in source.runs()]


def _claim(name: str, out: Path | None) -> Path:
    path = runs.claim_folder(name, out)
    if out:
        with suppress(TilegameError):  # the list is a convenience, and must not stop a run
            runs.remember_run(path)
    return path


def _new_runs(
    name: str, given: Mapping[str, Any], device: str, seeds: int, out: Path | None
) -> list[Callable[[], Run]]:
    method = METHODS[name]
    settings = method.settings.from_dict(given, name)
    seed = fresh_seed() if settings.seed is None else settings.seed
    every = [replace(settings, seed=(seed + n) & MAX_SEED) for n in range(seeds)]
    built = [Run(name, every[0], device)]  # a missing device or reward leaves no folder behind
    path = _claim(name, out)
    folders = [RunFolder(path / f"seed-{each.seed}" if seeds > 1 else path) for each in every]
    for folder, each in zip(folders, every, strict=True):
        folder.save_settings(method.agent, name, each)

    def builder(folder: RunFolder, each: RunSettings) -> Callable[[], Run]:
        def build() -> Run:
            run = built.pop() if built else Run(name, each, device)
            run.open(folder)
            return run

        return build

    return [builder(folder, each) for folder, each in zip(folders, every, strict=True)]


def _resumed(
    source: RunFolder,
    agent: str | None,
    method: str | None,
    given: Mapping[str, Any],
    device: str,
    out: Path | None,
) -> Callable[[], Run]:
    stored_agent, name, stored = source.load_settings()
    if migration := MIGRATIONS.get(name):
        name, stored = migration.method, migration.settings(stored)
    try:
        kind = METHODS[one_of("the method", name, tuple(METHODS))].settings
        settings = kind.from_dict(stored, name)
    except TilegameError as error:
        raise TilegameError(f"{source.settings} does not hold a run's settings: {error}") from error

    kept = asdict(settings)
    wanted = (
        kept | {"minutes": None, "steps": None} if given.keys() & {"minutes", "steps"} else kept
    )
    if out:
        wanted = wanted | {"seed": fresh_seed()}  # or it would meet the same hands again
    if out and "epsilon_start" in kept:
        wanted = wanted | {"epsilon_start": kept["epsilon_end"]}  # it has explored already
    changed = kind.from_dict({**wanted, **given}, name)
    asked = {"agent": agent or stored_agent, "method": method or name}
    asked |= {
        setting: getattr(changed, setting) for setting in given if not out or setting in _SHAPE
    }
    for setting, value in asked.items():
        if value != (kept | {"agent": stored_agent, "method": name})[setting]:
            raise OptionError(f"`resume` keeps the run's settings: leave out `{setting}`")

    def build() -> Run:
        run = Run(name, changed if out else settings, device, source)
        run.migration = migration
        run.open(RunFolder(out) if out else source)
        if out:
            _claim(name, out)
        return run

    if out and out.resolve() == source.path.resolve():
        raise OptionError("`out` must be a new folder: leave it out to go on in the run's own")
    return build


def train(
    method: str | None = None,
    *,
    agent: str | None = None,
    out: AnyPath | None = None,
    resume: AnyPath | None = None,
    device: str = "cpu",
    callback: Callable[[Metrics], object] | None = None,
    **settings: Any,
) -> TrainResult:
    """Train as `tilegame train` does. `callback` gets each row of metrics as it is measured."""
    if not (callback is None or callable(callback)):
        raise OptionError(f"`callback` must be a function, not {excerpt(callback)}")
    builders = plan_runs(method, agent, out, resume, device, 1, settings)
    return [build().train(callback or (lambda _: None)) for build in builders][-1]
