"""The testbed's results: as JSON, a table with plots, CSV and an image."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ai.bandit.policies import POLICY_NAMES, PolicyName
from ai.bandit.testbed import Outcome
from tilegame.cli.console import new_console, new_table
from tilegame.cli.reports.plots import COLOURS, Panel, Series, save_plot
from tilegame.io.files import write_csv
from tilegame.render.charts import Curve, draw_plot
from tilegame.render.lines import printable, styled
from tilegame.render.style import console_style

Outcomes = Mapping[PolicyName, Outcome]
_PLOTS = (("regret", "Regret", ",.0f"), ("best_arm_rate", "Best-arm rate", ".0%"))


def as_list(outcomes: Outcomes) -> list[dict[str, Any]]:
    return [
        {
            "policy": name,
            "regret": outcome.regret[-1],
            "regret_se": outcome.regret_error,
            "best_arm_rate": outcome.best_arm_rate[-1],
            "best_arm_rate_se": outcome.best_arm_error,
        }
        for name, outcome in outcomes.items()
    ]


def print_report(title: str, outcomes: Outcomes) -> None:
    console = new_console()
    style, width = console_style(console), max(30, min(console.width, 80))
    rows = (
        (
            name,
            f"{outcome.regret[-1]:,.1f}",
            f"{outcome.regret_error:.1f}",
            f"{outcome.best_arm_rate[-1]:.1%}",
            f"{outcome.best_arm_error:.1%}",
        )
        for name, outcome in outcomes.items()
    )
    console.print(f"{title}\n")
    console.print(new_table(("policy", "regret", "s.e.", "best arm at the end", "s.e."), rows))
    colours = {name: COLOURS[POLICY_NAMES.index(name)] for name in outcomes}
    key = [styled(f"   {name[0]} {name}", colours[name]) for name in outcomes]
    for measure, heading, number_format in _PLOTS:
        curves = [
            Curve(
                outcome.steps.tolist(), getattr(outcome, measure).tolist(), colours[name], name[0]
            )
            for name, outcome in outcomes.items()
        ]
        steps, top = curves[0].xs[-1], max(max(curve.ys) for curve in curves)
        limits = steps, top if measure == "regret" else 1
        plot = draw_plot(curves, (width, 12), limits, style, number_format=number_format)
        axis = [styled(f"{'0':>8}{f'{steps:,} steps':>{width - 8}}", style.muted)]
        console.print(printable([[], [styled(heading, bold=True), *key], *plot, axis], style))


def save_csv(path: Path, outcomes: Outcomes) -> None:
    rows = [
        {"policy": name, "step": step, "regret": regret, "best_arm_rate": rate}
        for name, outcome in outcomes.items()
        for step, regret, rate in zip(
            outcome.steps, outcome.regret, outcome.best_arm_rate, strict=True
        )
    ]
    write_csv(path, rows)


def save_image(path: Path, outcomes: Outcomes) -> None:
    panels = [
        Panel(
            heading, "step", [Series(n, o.steps, getattr(o, measure)) for n, o in outcomes.items()]
        )
        for measure, heading, _ in _PLOTS
    ]
    save_plot(path, panels)
