"""The player's records as tables and charts, for the stats screen and for `tilegame stats`."""

import calendar
from collections.abc import Mapping, Sequence
from datetime import date

from ai.levels import LEVELS, RATINGS
from tilegame.engine.notation import counted
from tilegame.modes.rating import Standing
from tilegame.render.charts import draw_bars
from tilegame.render.lines import Lines, side_by_side, styled
from tilegame.render.style import RenderStyle
from tilegame.storage.stats import Best, Entry, Rating

Table = tuple[Sequence[str], list[Sequence[str]]]
"""Headings and rows."""

_TRENDS = {
    "score": "Score",
    "accuracy": "Accuracy",
    "lines": "Lines",
    "best_clear": "Biggest clear",
}


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:,.0f}"


def bests_table(bests: Sequence[Best]) -> Table:
    return ("Best scores", "deal", "games", "best", "mean"), [
        (kind + ", assisted" * assisted, deal, *map(_figure, figures))
        for kind, deal, assisted, *figures in bests
    ]


def rating_line(kind: str, rating: Rating) -> str:
    return f"Your {kind} rating is {rating.value:,}, after {counted(rating.games, 'rated game')}."


def opponents_table(
    kind: str, own: Mapping[str, Standing], assisted: Mapping[str, Standing]
) -> Table:
    records = dict.fromkeys(LEVELS, Standing()) | dict(own)
    records |= {f"{name}, assisted": record for name, record in assisted.items()}
    return ("Opponent", "rating", "won", "tied", "lost"), [
        (name, *map(_figure, (RATINGS[kind].get(name), *record)))
        for name, record in records.items()
    ]


def history_table(entries: Sequence[Entry]) -> Table:
    return ("game", "started", "kind", "score", "moves", ""), [
        (str(e.id), e.local_time, e.title, _figure(e.score), _figure(e.moves), e.remarks)
        for e in entries
    ]


def draw_trends(
    ranking: str, games: Sequence[Entry], width: int, height: int, style: RenderStyle
) -> Lines:
    """Four charts of one mode's games, oldest first."""
    half, charts = width // 2 - 1, []
    for name, title in _TRENDS.items():
        values = [v for v in (getattr(game, name) for game in games) if v is not None][-half:]
        top, across = max([*values, 1]), max(1, min(3, half // max(1, len(values))))
        shares = [value / top for value in values for _ in range(across)]
        colours = [style.warning if share == 1 else style.accent for share in shares]
        note = (
            f" last {_figure(values[-1])}, best {_figure(max(values))}" if values else " none yet"
        )
        heading = [styled(title, bold=True), styled(note.ljust(half - len(title)), style.muted)]
        charts.append([heading, *draw_bars(shares, colours, height // 2 - 1)])
    title = f"{ranking.capitalize()}: the last {counted(len(games), 'finished game')}, oldest first"
    return [
        [styled(title, style.accent, True)],
        *side_by_side(charts[:2], 2),
        *side_by_side(charts[2:], 2),
    ]


def draw_calendar(today: date, scores: Mapping[date, int], style: RenderStyle) -> Lines:
    lines = [
        [styled(f"{today:%B %Y}", bold=True)],
        [styled("Mo  Tu  We  Th  Fr  Sa  Su", style.muted)],
    ]
    for week in calendar.Calendar().monthdatescalendar(today.year, today.month):
        lines.append([])
        for day in week:
            played, shown = day in scores, day.month == today.month or day in scores
            colour = style.warning if played else None if day == today else style.muted
            text = (
                f"{day.day:>2}{'●' if played else '·' if day == today else ' '} "
                if shown
                else "    "
            )
            lines[-1].append(styled(text, colour, played or day == today))
    return lines
