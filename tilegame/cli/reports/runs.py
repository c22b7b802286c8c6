"""Training runs side by side."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from ai.api.runs import RunGroup, differing_settings
from tilegame.cli.console import new_console, new_table
from tilegame.cli.reports.evaluation import mean_and_interval, number
from tilegame.cli.reports.plots import Panel, Series, print_plot


def _means(group: RunGroup) -> list[float]:
    return [result.points if result.mean is None else result.mean for result in group.results]


def as_list(groups: Sequence[RunGroup]) -> list[dict[str, Any]]:
    return [
        {
            "name": group.name,
            "settings": {name: group.settings.get(name) for name in differing_settings(groups)},
            "mean": fmean(_means(group)) if group.results else None,
            "means": _means(group),
            "curve": group.curve,
        }
        for group in groups
    ]


def curves(groups: Sequence[RunGroup]) -> Panel:
    """By moves where all have them, since a run that is trained further goes on counting those."""
    x = "moves" if all("moves" in group.curve for group in groups) else "step"
    series = [Series(group.name, group.curve[x], group.curve["score"]) for group in groups]
    return Panel("Validation score", "moves played" if x == "moves" else "steps", series, log=True)


def _shown(value: object) -> str:
    return "-" if value is None else str(value).strip("[]").lower()


def _score_row(group: RunGroup) -> tuple[str, ...]:
    means, (name, _, results, *_) = _means(group), group
    if len(results) > 1:
        spread = f"{number(min(means))} to {number(max(means))}"
        return name, number(fmean(means)), "", spread, str(len(results))
    return (name, *mean_and_interval(results[0]), "", "1") if results else (name, "-", "", "", "")


def print_report(groups: Sequence[RunGroup]) -> None:
    console = new_console()
    if names := differing_settings(groups):
        rows = ([name, *(_shown(g.settings.get(name)) for g in groups)] for name in names)
        console.print(new_table(["setting", *(group.name for group in groups)], rows), "")
    console.print("Points on the same classic hands:")
    headings = "run", "mean", "95% interval", "range over seeds", "seeds"
    console.print(new_table(headings, map(_score_row, groups)))
    print_plot(console, curves(groups))
