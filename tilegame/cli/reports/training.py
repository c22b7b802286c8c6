"""One training run as the user meets it: live progress, Ctrl+C, and the closing report."""

import os
import shlex
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from ai.dqn.settings import DqnSettings
from ai.evaluation.runner import EvalConfig, evaluate, mean_score
from ai.registry import BASELINES, build_agent
from ai.training.loop import Metrics, Trainer, Training
from ai.training.run_folder import RunFolder
from ai.training.settings import RunSettings
from tilegame.cli.console import new_console
from tilegame.cli.reports.dashboard import Dashboard, log_line
from tilegame.cli.reports.evaluation import print_report
from tilegame.cli.reports.plots import Panel, Series, save_plot
from tilegame.engine.rng import FINAL_TEST, VALIDATION, fold_in
from tilegame.errors import TilegameError
from tilegame.modes.match import DEFAULT_ROUNDS
from tilegame.storage.runs import note_finished_dqn_run

_TEST_GAMES, _TEST_ROUNDS, _LONGEST_GAME = 1_000, 100_000, 5_000


def new_trainer(settings: RunSettings, device: str) -> Trainer:
    if isinstance(settings, DqnSettings):
        from ai.dqn.trainer import DqnTrainer

        return DqnTrainer(settings, device)
    if device != "cpu":
        raise TilegameError("--device is for --agent dqn: the planner trains on the CPU")

    from ai.planner.trainer import PlannerTrainer

    return PlannerTrainer(settings)


def run_training(
    agent: str, trainer: Trainer, settings: RunSettings, folder: RunFolder, resuming: bool
) -> None:
    training, path = Training(trainer, settings, folder), shlex.quote(str(folder.path))
    if resuming:
        training.resume()
    if training.progress.finished:
        print(f"This run has already finished, after {training.progress.steps:,} steps.")
    else:
        print(f"Training {agent} with seed {settings.seed} in {folder.path}", flush=True)
        print("Getting ready. The first time, compiling takes half a minute.", flush=True)
        _train(agent, training)
    if not training.progress.finished:
        print(f"Saved at step {training.progress.steps:,}. Go on with:")
        print(f"  tilegame train --resume {path}")
        raise KeyboardInterrupt
    if agent == "dqn":
        note_finished_dqn_run(folder.path)
    _print_final_test(agent, training)
    model = "" if agent == "dqn" else f" --model {path}"
    print(f"\nThe run is in {folder.path}. Watch it play:\n  tilegame watch --agent {agent}{model}")


def _train(agent: str, training: Training) -> None:
    measure = "Mean score" if agent == "dqn" else f"Points in a {DEFAULT_ROUNDS}-round match"
    console, settings = new_console(), training.settings
    with _stopping_on_signals(training):
        limit = _LONGEST_GAME if agent == "dqn" else DEFAULT_ROUNDS
        config = EvalConfig(
            settings.deal, fold_in(settings.seed or 0, VALIDATION), 400, round_limit=limit
        )
        baselines = {name: mean_score(build_agent(name), config) for name in BASELINES}
        if console.is_terminal:
            Dashboard(training, measure, baselines, console).run()
        else:
            training.run(lambda row: print(log_line(training, row), flush=True))
    if checks := training.progress.checks:
        _save_curve(training.folder, checks, measure, baselines)


@contextmanager
def _stopping_on_signals(training: Training) -> Iterator[None]:
    """Stop between two steps: a KeyboardInterrupt could land in the middle of one."""
    numbers = signal.SIGINT, signal.SIGTERM
    previous = [signal.signal(number, lambda *_: training.stop()) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, previous, strict=True):
            signal.signal(number, handler)


def _save_curve(
    folder: RunFolder, checks: list[Metrics], measure: str, baselines: dict[str, float]
) -> None:
    def series(name: str) -> list[Series]:
        return [Series("", [row["step"] for row in checks], [row[name] for row in checks])]

    panels = (
        Panel(measure, "step", series("score"), baselines),
        Panel("Loss", "step", series("loss")),
    )
    save_plot(folder.curve, panels)


def _print_final_test(agent: str, training: Training) -> None:
    settings = training.settings
    seed = fold_in(settings.seed or 0, FINAL_TEST) % 10**12
    config = EvalConfig(settings.deal, seed, _TEST_GAMES, round_limit=_LONGEST_GAME)
    if agent == "planner":
        config = EvalConfig(settings.deal, seed, rounds=_TEST_ROUNDS)
    players = [*map(build_agent, BASELINES), training.trainer.agent(training.best_model)]
    print(f"\nTrained for {training.progress.steps:,} steps. On hands that it has never seen:")
    print_report([evaluate(player, config, os.cpu_count() or 1) for player in players], config)
