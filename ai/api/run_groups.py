"""Compares runs: each alone, or the runs that `--seeds` made as one group."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from ai.api.evaluation import new_contest
from ai.evaluation.config import EvalConfig, thread_count
from ai.evaluation.result import EvalResult
from ai.evaluation.seeds import Sample
from ai.registry.agents import AgentOptions, build_agent
from ai.registry.methods import METHODS, OWN, Method, own_method
from ai.registry.migration import migrate_settings
from ai.training import runs
from ai.training.run_folder import RunFolder, StoredSettings
from tilegame.errors import OptionError, TilegameError


class RunGroup(NamedTuple):
    name: str
    settings: dict[str, Any]
    mode: str
    """A solo run is measured in points, and a duel's by its rating."""
    sample: Sample | None
    """On hands that are the same for every group. None if it has nothing that plays."""
    unfinished: list[str]
    """Its runs that stopped early. They are left out, unless there are no others."""
    is_finished: bool
    curve: dict[str, list[float]]
    """Columns of the metrics, as means over the seeds."""


def load_groups(
    typed: Sequence[str], classes: Sequence[str], games: int | None, seed: int
) -> list[RunGroup]:
    paths = [runs.find_run(name) for name in typed]
    methods = [_method(path, RunFolder(path).runs()[0].load_settings(), classes) for path in paths]
    usual = [method.test.games for method in methods if method.test and method.test.games]
    games = games or min(usual, default=1)
    return [
        _group(runs.run_label(path.resolve(), paths), RunFolder(path), method, games, seed)
        for path, method in zip(paths, methods, strict=True)
    ]


def _method(path: Path, stored: StoredSettings, classes: Sequence[str]) -> Method:
    if stored.method in METHODS:
        return METHODS[stored.method]
    if stored.method != OWN:
        raise TilegameError(f"the run {path} has a method that this release does not know")
    wanted = stored.agent.rpartition(":")[2]
    alike = [name for name in classes if name.rpartition(":")[2] == wanted]
    if not alike:
        raise OptionError(f"{path} is of a learner of your own: add `agent` {stored.agent}")
    return own_method(stored.agent if stored.agent in alike else alike[0])


def _group(name: str, folder: RunFolder, method: Method, games: int, seed: int) -> RunGroup:
    members = folder.runs()
    finished = [run for run in members if run.is_finished]
    counted = finished or members
    unfinished = [run.path.name for run in members if run not in finished]

    stored = [run.load_settings() for run in counted]
    _check_alike(name, stored)
    seeds = [each.values.get("seed") for each in stored]
    settings: dict[str, Any] = {"method": method.agent if method.name == OWN else method.name}
    settings |= migrate_settings(stored[0]) | {"seed": seeds if len(seeds) > 1 else seeds[0]}

    sample = None
    trained = [run for run in counted if run.model.exists()]
    if method.test and method.player and trained:
        config = replace(method.test, seed=seed, keep_scores=True)
        if config.games:  # otherwise it counts rounds
            config = replace(config, games=games)
        sample = Sample([_measure(method, run, config) for run in trained])
    return RunGroup(
        name, settings, method.mode, sample, unfinished, bool(finished), _curve(counted)
    )


def _check_alike(name: str, stored: Sequence[StoredSettings]) -> None:
    first, *others = (migrate_settings(each) | {"method": each.method} for each in stored)
    for other in others:
        for setting in sorted(first.keys() - {"seed"}):
            if first[setting] != other.get(setting):
                raise TilegameError(
                    f"the runs in {name} differ in {setting}, and not only in their seeds: "
                    "name each of them"
                )


def _measure(method: Method, run: RunFolder, config: EvalConfig) -> EvalResult:
    is_duel = config.mode == "duel"
    options = AgentOptions(mode=config.mode, rounds=config.max_rounds if is_duel else None)
    agents = [build_agent(method.player or "", replace(options, model=run.model))]
    if is_duel:
        agents += [build_agent(name, options) for name in method.baselines]
    contest = new_contest(agents, config, None)
    contest.run(thread_count(None))
    if contest.failures:
        raise contest.failures[0]
    return contest.results(scores=True)[0]


def _curve(members: Sequence[RunFolder]) -> dict[str, list[float]]:
    tables = [rows for rows in (run.load_metrics() for run in members) if rows]
    checks = list(zip(*tables, strict=False))
    return {
        key: [fmean(row[key] for row in rows) for rows in checks]
        for key in ("step", "moves", "score")
        if all(key in row for rows in checks for row in rows)
    }


def differing_settings(groups: Sequence[RunGroup]) -> list[str]:
    """Of those that all the groups have."""
    differing = []
    for name in groups[0].settings:
        if all(name in group.settings for group in groups):
            values = {str(group.settings[name]) for group in groups}
            if len(values) > 1:
                differing.append(name)
    return differing
