"""The results of evaluations, as JSON or as a table."""

from collections.abc import Sequence
from typing import Any

from ai.evaluation import Evaluation, Trial
from ai.tally import Estimate
from tilegame.commands.output import new_console, new_table
from tilegame.engine.bitboard import SIZE
from tilegame.tui.drawing.board import draw_grid, heat_tile
from tilegame.tui.drawing.lines import Lines, printable, side_by_side, words
from tilegame.tui.drawing.look import Look, console_look


def as_dict(evaluation: Evaluation, heatmap: bool) -> dict[str, Any]:
    agent, tally, estimate = evaluation.agent, evaluation.tally, evaluation.estimate
    result = {
        "agent": agent.name,
        "source": agent.source or None,
        "deal": evaluation.trial.deal,
        "seed": evaluation.trial.seed,
        "games": tally.lost,
        "unfinished": tally.started - tally.lost,
        "rounds": tally.rounds,
        "moves": tally.moves,
        "points": tally.points,
        "best": tally.best,
        "mean": estimate.mean,
        "ci95": [estimate.low, estimate.high],
        "lower_bound": estimate.lower_bound,
        "seconds": evaluation.seconds,
    }
    return result | ({"heatmap": tally.coverage()} if heatmap else {})


def _number(value: float) -> str:
    return f"{value:,.1f}" if value < 1000 else f"{value:,.0f}"


def _mean_and_interval(estimate: Estimate) -> tuple[str, str]:
    mean, low, high, lower_bound = estimate
    shown = "-" if mean is None else f"{'>' * lower_bound}{_number(mean)}"
    if low is None:
        return shown, "-"
    return shown, f"over {_number(low)}" if high is None else f"{_number(low)} to {_number(high)}"


def _row(evaluation: Evaluation) -> list[str]:
    tally = evaluation.tally
    counts = (f"{count:,}" for count in (tally.lost, tally.rounds))
    scores = _mean_and_interval(evaluation.estimate)
    return [evaluation.agent.name, *scores, *counts, f"{evaluation.seconds:.2f}"]


def print_report(evaluations: Sequence[Evaluation], trial: Trial, heatmap: bool = False) -> None:
    console = new_console()
    per = "lost game" if trial.rounds else "game"
    console.print(f"Points per {per}: {trial.deal} deal, seed {trial.seed}\n")
    headings = "agent", "mean", "95% interval", "games", "rounds", "seconds"
    console.print(new_table(headings, map(_row, evaluations)))
    for note in _notes(evaluations, trial):
        console.print(note, soft_wrap=True)
    if heatmap:
        look = console_look(console)
        maps = [_draw_heatmap(evaluation, look) for evaluation in evaluations]
        console.print("\nWhere pieces go: 9 is the cell covered most often, 0 the least.")
        across = max(1, console.width // 25)
        for start in range(0, len(maps), across):
            console.print(printable(side_by_side(maps[start : start + across], 3), look))


def _notes(evaluations: Sequence[Evaluation], trial: Trial) -> list[str]:
    notes = []
    for evaluation in evaluations:
        agent, tally = evaluation.agent, evaluation.tally
        if agent.source:
            notes.append(f"{agent.name}: {agent.source}")
        if evaluation.estimate.lower_bound and trial.rounds:
            notes.append(f"{agent.name}: no game lost in {tally.points:,} points; a lower bound")
        elif evaluation.estimate.lower_bound:
            notes.append(
                f"{agent.name}: {tally.started - tally.lost:,} of {tally.started:,} games were "
                "stopped unfinished, so the mean is a lower bound; try --rounds"
            )
    return ["", *notes] if notes else []


def _draw_heatmap(evaluation: Evaluation, look: Look) -> Lines:
    rows = evaluation.tally.coverage()
    shares = [share for row in rows for share in row]
    low, spread = min(shares), max(shares) - min(shares) or 1
    on_sides = 1 - sum(sum(row[1 : SIZE - 1]) for row in rows[1 : SIZE - 1])
    grid = draw_grid(
        [heat_tile((s - low) / spread) for s in shares], look, 1, evaluation.agent.name
    )
    return [*grid, [words(f" {on_sides:.0%} on the sides")], [words(" (36% would be even)")]]
