"""The results of evaluations, as tables."""

from collections.abc import Iterator, Sequence

from rich.table import Table

from ai.evaluation.config import EvalConfig
from ai.evaluation.result import EvalResult
from tilegame.cli.console import new_console, new_table
from tilegame.engine.bitboard import SIZE
from tilegame.errors import harmless
from tilegame.modes.rating import Standing
from tilegame.render.board import draw_grid, heat_tile
from tilegame.render.lines import Lines, printable, side_by_side, styled
from tilegame.render.style import RenderStyle, console_style


def number(value: float) -> str:
    return f"{value:,.1f}" if abs(value) < 1000 else f"{value:,.0f}"


def mean_and_interval(result: EvalResult) -> tuple[str, str]:
    mean = "-" if result.mean is None else number(result.mean)
    if result.lower_bound and result.mean is not None:
        mean = f">{mean}"
    low, high = result.ci95
    if low is None:
        return mean, "-"
    if high is None:
        return mean, f"over {number(low)}"
    return mean, f"{number(low)} to {number(high)}"


def _solo_table(results: Sequence[EvalResult]) -> Table:
    rows = []
    for result in results:
        counts = f"{result.games:,}", f"{result.rounds:,}", f"{result.seconds:.2f}"
        rows.append([result.label, *mean_and_interval(result), *counts])
    return new_table(("agent", "mean", "95% interval", "games", "rounds", "seconds"), rows)


def _contest_table(results: Sequence[EvalResult]) -> Table:
    rows = []
    for result in results:
        record = [f"{result[key]:,}" for key in ("wins", "ties", "losses", "forfeits")]
        mean = "-" if result.mean is None else number(result.mean)
        rows.append([result.label, *record, _rating(result), mean, f"{result.seconds:.2f}"])
    headings = "agent", "wins", "ties", "losses", "forfeits", "rating", "mean", "seconds"
    return new_table(headings, rows)


def _rating(result: EvalResult) -> str:
    rating = result["rating"]
    if rating is None:
        return "-"
    if result["rating_ci95"] is None:
        return f"{rating:,}"
    return f"{rating:,} +/- {result['rating_ci95'][1] - rating}"


def print_report(results: Sequence[EvalResult], config: EvalConfig) -> None:
    console = new_console()
    solo = config.mode == "solo"
    per = "lost game" if config.rounds else "game"
    subject = f"Points per {per}" if solo else f"Each {config.mode} of {config.max_rounds} rounds"
    console.print(f"{subject}: {config.deal} deal, seed {config.seed}\n")
    console.print(_solo_table(results) if solo else _contest_table(results))
    notes = []
    above = None
    for result in results:
        notes += [f"{result.label}: {note}" for note in _notes(result, above, config)]
        above = result.label
    if notes:
        console.print(harmless("\n".join(["", *notes])), soft_wrap=True)
    style = console_style(console)
    maps = [_draw_heatmap(each.label, each.heatmap, style) for each in results if each.heatmap]
    if maps:
        console.print("\nWhere pieces go: 9 is the cell covered most often, 0 the least.")
        across = max(1, console.width // 26)
        for start in range(0, len(maps), across):
            console.print(printable(side_by_side(maps[start : start + across], 3), style))


def _notes(result: EvalResult, above: str | None, config: EvalConfig) -> Iterator[str]:
    """`above` is the agent in the row before."""
    details = result.details
    if result.source and result.source not in result.label:
        yield result.source
    if result.lower_bound and config.rounds:
        yield f"no game lost in {result.points:,} points; a lower bound"
    elif result.lower_bound:
        yield (
            f"{result.unfinished:,} of {result.games + result.unfinished:,} games were "
            "stopped unfinished, so the mean is a lower bound; try --rounds"
        )
    if gap := details.get("difference"):
        low, high = map(number, gap["ci95"])
        mean = number(gap["mean"])
        other = gap["from"]
        yield f"its score less {other}'s, game by game, is {mean} (95%: {low} to {high})"
    if record := details.get("against", {}).get(above):
        yield f"{Standing(**record)} against {above}"
    for level, record in details.get("against_levels", {}).items():
        yield f"{Standing(**record)} against {level}, for its rating"
    if details.get("error") and not result.rounds:
        yield "left out"
    if pulls := details.get("pulls"):
        yield "pulled " + ", ".join(f"{arm} {count:,}" for arm, count in pulls.items())
    if result.scores:
        yield "scored " + " ".join(map(str, result.scores))


def _draw_heatmap(label: str, rows: list[list[float]], style: RenderStyle) -> Lines:
    shares = [share for row in rows for share in row]
    low = min(shares)
    spread = max(shares) - min(shares) or 1
    on_sides = 1 - sum(sum(row[1 : SIZE - 1]) for row in rows[1 : SIZE - 1])
    grid = draw_grid([heat_tile((s - low) / spread) for s in shares], style, 1, label)
    return [*grid, [styled(f" {on_sides:.0%} on the sides")], [styled(" (36% would be even)")]]
