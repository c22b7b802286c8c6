"""The results of evaluations, as JSON or as a table."""

from collections.abc import Sequence
from typing import Any

from ai.evaluation.runner import EvalConfig, Evaluation
from ai.evaluation.stats import Estimate
from tilegame.cli.console import new_console, new_table
from tilegame.engine.bitboard import SIZE
from tilegame.render.board import draw_grid, heat_tile
from tilegame.render.lines import Lines, printable, side_by_side, styled
from tilegame.render.style import RenderStyle, console_style


def as_dict(evaluation: Evaluation, heatmap: bool) -> dict[str, Any]:
    agent, stats, estimate = evaluation.agent, evaluation.stats, evaluation.estimate
    result = {
        "agent": agent.name,
        "source": agent.source or None,
        "deal": evaluation.config.deal,
        "seed": evaluation.config.seed,
        "games": stats.lost,
        "unfinished": stats.started - stats.lost,
        "rounds": stats.rounds,
        "moves": stats.moves,
        "points": stats.points,
        "best": stats.best,
        "mean": estimate.mean,
        "ci95": [estimate.low, estimate.high],
        "lower_bound": estimate.lower_bound,
        "seconds": evaluation.seconds,
    }
    return result | ({"heatmap": stats.coverage()} if heatmap else {})


def _number(value: float) -> str:
    return f"{value:,.1f}" if value < 1000 else f"{value:,.0f}"


def _mean_and_interval(estimate: Estimate) -> tuple[str, str]:
    mean, low, high, lower_bound = estimate
    shown = "-" if mean is None else f"{'>' * lower_bound}{_number(mean)}"
    if low is None:
        return shown, "-"
    return shown, f"over {_number(low)}" if high is None else f"{_number(low)} to {_number(high)}"


def _row(evaluation: Evaluation) -> list[str]:
    stats = evaluation.stats
    counts = (f"{count:,}" for count in (stats.lost, stats.rounds))
    scores = _mean_and_interval(evaluation.estimate)
    return [evaluation.agent.name, *scores, *counts, f"{evaluation.seconds:.2f}"]


def print_report(
    evaluations: Sequence[Evaluation], config: EvalConfig, heatmap: bool = False
) -> None:
    console = new_console()
    per = "lost game" if config.rounds else "game"
    console.print(f"Points per {per}: {config.deal} deal, seed {config.seed}\n")
    headings = "agent", "mean", "95% interval", "games", "rounds", "seconds"
    console.print(new_table(headings, map(_row, evaluations)))
    for note in _notes(evaluations, config):
        console.print(note, soft_wrap=True)
    if heatmap:
        style = console_style(console)
        maps = [_draw_heatmap(evaluation, style) for evaluation in evaluations]
        console.print("\nWhere pieces go: 9 is the cell covered most often, 0 the least.")
        across = max(1, console.width // 25)
        for start in range(0, len(maps), across):
            console.print(printable(side_by_side(maps[start : start + across], 3), style))


def _notes(evaluations: Sequence[Evaluation], config: EvalConfig) -> list[str]:
    notes = []
    for evaluation in evaluations:
        agent, stats = evaluation.agent, evaluation.stats
        if agent.source:
            notes.append(f"{agent.name}: {agent.source}")
        if evaluation.estimate.lower_bound and config.rounds:
            notes.append(f"{agent.name}: no game lost in {stats.points:,} points; a lower bound")
        elif evaluation.estimate.lower_bound:
            notes.append(
                f"{agent.name}: {stats.started - stats.lost:,} of {stats.started:,} games were "
                "stopped unfinished, so the mean is a lower bound; try --rounds"
            )
    return ["", *notes] if notes else []


def _draw_heatmap(evaluation: Evaluation, style: RenderStyle) -> Lines:
    rows = evaluation.stats.coverage()
    shares = [share for row in rows for share in row]
    low, spread = min(shares), max(shares) - min(shares) or 1
    on_sides = 1 - sum(sum(row[1 : SIZE - 1]) for row in rows[1 : SIZE - 1])
    grid = draw_grid(
        [heat_tile((s - low) / spread) for s in shares], style, 1, evaluation.agent.name
    )
    return [*grid, [styled(f" {on_sides:.0%} on the sides")], [styled(" (36% would be even)")]]
