"""Training as the user meets it: live progress, Ctrl+C, and the closing report."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ai.api.training import Run
from ai.evaluation.comparison import Comparison
from ai.evaluation.config import thread_count
from ai.evaluation.runner import mean_score
from ai.registry.agents import AgentOptions, build_agent
from ai.training.runs import current_dqn
from tilegame.cli.console import new_console, quoted, say, waiting
from tilegame.cli.reports.dashboard import Dashboard, log_line
from tilegame.cli.reports.evaluation import print_report
from tilegame.cli.reports.plots import Panel, Series, save_plot
from tilegame.engine.rng import FINAL_TEST, VALIDATION, fold_in
from tilegame.errors import TilegameError

_CURVES = {"td_error": "TD error", "mean_q": "Mean Q", "loss": "Loss"}


def run_all(builders: Sequence[Callable[[], Run]]) -> None:
    for build in builders:
        with waiting("Getting ready"):
            run = build()
        path = run.training.folder.path
        whole = path.parent if len(builders) > 1 else path
        if run.training.progress.finished:
            say(f"The run in {path} has already finished.")
        else:
            _train(run, whole)
        _print_final_test(run)
    say(f"\nThe run is in {whole}.")
    if len(builders) > 1:
        say(f"Compare it, as one row with its spread:\n  tilegame runs compare {quoted(whole)}")
    _print_next_steps(run, path)


def _train(run: Run, whole: Path) -> None:
    training, console = run.training, new_console()
    say(f"Training {run.name} with seed {run.settings.seed} in {training.folder.path}")
    if run.migration:
        say(run.migration.note)
    try:
        if console.is_terminal:
            with waiting("Getting ready. The first time, this compiles the game"):
                dashboard = Dashboard(training, run.method, _baselines(run), console)
            with dashboard.live():
                run.train()
        else:
            run.train(lambda row: say(log_line(training, row)))
    except KeyboardInterrupt:
        say(f"Saved at step {training.progress.steps:,}. Go on with:")
        say(f"  tilegame train --resume {quoted(whole)}")
        raise
    with waiting("Drawing the curves"):
        _save_curves(run)
    for note in training.notes:
        say(note)


def _baselines(run: Run) -> dict[str, float]:
    if not (config := run.method.validation):
        return {}
    config = replace(
        config, deal=run.settings.deal, seed=fold_in(run.settings.seed or 0, VALIDATION)
    )
    return {name: mean_score(build_agent(name), config) for name in run.method.baselines}


def _save_curves(run: Run) -> None:
    checks = run.training.progress.checks

    def series(name: str) -> list[Series]:
        rows = [row for row in checks if name in row]
        return [Series("", [row["step"] for row in rows], [row[name] for row in rows])]

    scores = Panel(
        run.method.measure, "steps", series("score"), _baselines(run), run.method.log_scale
    )
    others = [Panel(title, "steps", series(name)) for name, title in _CURVES.items()]
    try:
        save_plot(run.training.folder.curve, [scores, *(p for p in others if p.series[0].xs)])
    except TilegameError as error:
        run.training.notes.append(f"The curves were not saved: {error}.")


def _print_final_test(run: Run) -> None:
    method, steps = run.method, run.training.progress.steps
    if not method.test:
        say(f"\nTrained for {steps:,} steps.")
        return
    seed = fold_in(run.settings.seed or 0, FINAL_TEST) % 10**12
    config = replace(method.test, deal=run.settings.deal, seed=seed)
    options = AgentOptions(run.training.folder.model, config.mode, config.max_rounds)
    with waiting("Testing the model"):
        learner = build_agent(method.player or method.agent, options)
        learner.source = ""
        comparison = Comparison([*map(build_agent, method.baselines), learner], config)
        comparison.run(thread_count(None))
    say(f"\nTrained for {steps:,} steps. On hands that it has never seen:")
    results = comparison.results()
    print_report(
        [replace(r, details={}) for r in results] if config.mode == "solo" else results, config
    )


def _print_next_steps(run: Run, path: Path) -> None:
    use = run.method.use.format(agent=run.method.agent, model=quoted(path))
    if run.method.agent == "dqn":
        with suppress(TilegameError):
            chosen = current_dqn()
            if chosen and chosen.path.resolve() == run.training.folder.model.resolve():
                say(
                    "`--agent dqn` now means this run. Watch it play:\n  tilegame watch --agent dqn"
                )
                return
            say(f"`--agent dqn` still means {chosen.source if chosen else 'the shipped model'}.")
            say(f"To make it mean this run:\n  tilegame runs use {quoted(path)}")
    say(f"See it at work:\n  {use}")
