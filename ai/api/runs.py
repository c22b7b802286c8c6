"""Describes and compares training runs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from ai.evaluation.config import thread_count
from ai.registry.agents import AgentOptions, build_agent
from ai.registry.trainers import METHODS, MIGRATIONS
from ai.training import runs
from ai.training.run_folder import RunFolder
from tilegame.errors import TilegameError

if TYPE_CHECKING:
    from ai.evaluation.result import EvalResult


class RunSummary(NamedTuple):
    name: str
    folder: str
    agent: str | None = None
    method: str | None = None
    steps: int = 0
    seconds: float = 0.0
    score: float | None = None
    """At its last validation."""
    finished: bool = False
    is_dqn: bool = False
    """It is what `--agent dqn` means."""
    problem: str | None = None


def list_runs() -> list[RunSummary]:
    known, chosen, found = runs.known_runs(), runs.current_dqn(), []
    for run in known:
        is_dqn = chosen is not None and chosen.path.resolve() == run.model
        summary = RunSummary(runs.run_label(run.path, [r.path for r in known]), str(run.path))
        try:
            (agent, method, _), rows = run.load_settings(), run.load_metrics()
        except TilegameError as error:
            found.append(summary._replace(is_dqn=is_dqn, problem=str(error)))
            continue
        last = rows[-1] if rows else {"step": 0, "done": 0}
        state = int(last["step"]), last.get("seconds", 0), last.get("score"), last["done"] >= 1
        found.append(RunSummary(summary.name, summary.folder, agent, method, *state, is_dqn))
    return found


def use_run(typed: str) -> None:
    """Make `dqn` mean a run, or the shipped model."""
    chosen = runs.chosen_model(typed)
    if chosen:
        if chosen.path != RunFolder(chosen.path.parent).model:
            raise TilegameError(f"{typed} is not a run: `tilegame runs` lists them")
        build_agent("dqn", AgentOptions(chosen.path))  # refuses another agent's model
    runs.use_as_dqn(chosen and chosen.path.parent)


class RunGroup(NamedTuple):
    """A run, or the runs that `--seeds` made."""

    name: str
    settings: dict[str, Any]
    results: "list[EvalResult]"
    """One for each seed that has a model, on hands that are the same for every group."""
    curve: dict[str, list[float]]
    """Columns of the metrics, as means over the seeds."""


def load_groups(typed: Sequence[str], games: int, seed: int) -> list[RunGroup]:
    paths = [runs.find_run(name) for name in typed]
    every = [[run.load_settings() for run in RunFolder(path).runs()] for path in paths]
    return [
        _group(runs.run_label(path.resolve(), paths), path, stored, games, seed)
        for path, stored in zip(paths, every, strict=True)
    ]


def _group(
    name: str, path: Path, stored: list[tuple[str, str, dict[str, Any]]], games: int, seed: int
) -> RunGroup:
    from ai.evaluation.comparison import Comparison

    (agent, method, settings), members, results = stored[0], RunFolder(path).runs(), []
    seeds = [each.get("seed") for *_, each in stored]
    settings = {"method": method, **settings, "seed": seeds if len(seeds) > 1 else seeds[0]}
    entry = METHODS.get(MIGRATIONS[method].method if method in MIGRATIONS else method)
    if entry and entry.test and entry.test.mode == "solo":
        config = replace(entry.test, seed=seed, games=entry.test.games and games, keep_scores=True)
        trained = [build_agent(agent, AgentOptions(r.model)) for r in members if r.model.exists()]
        comparison = Comparison(trained, config)
        comparison.run(thread_count(None))
        results = comparison.results(scores=True)
    checks = list(zip(*filter(None, (run.load_metrics() for run in members)), strict=False))
    curve = {
        key: [fmean(row[key] for row in rows) for rows in checks]
        for key in ("step", "moves", "score")
        if all(key in row for rows in checks for row in rows)
    }
    return RunGroup(name, settings, results, curve)


def differing_settings(groups: Sequence[RunGroup]) -> list[str]:
    """Of those that all the groups have."""
    names = [name for name in groups[0].settings if all(name in g.settings for g in groups)]
    return [name for name in names if len({str(group.settings[name]) for group in groups}) > 1]
