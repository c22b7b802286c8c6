"""Bars, curves and gauges, in characters."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tilegame.render.lines import Line, Lines, gap, styled
from tilegame.render.style import RenderStyle

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_BRAILLE_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
_AXIS_WIDTH = 8


def draw_bars(shares: Sequence[float], colours: Sequence[str], height: int) -> Lines:
    """One column a value, from 0 to 1. Even the lowest shows."""
    levels = [max(1, round(share * height * 8)) for share in shares]
    return [
        [
            styled(_EIGHTHS[max(0, min(8, level - 8 * row))], colour)
            for level, colour in zip(levels, colours, strict=True)
        ]
        for row in reversed(range(height))
    ]


def draw_lead(leads: Sequence[int], width: int, height: int, style: RenderStyle) -> Lines:
    """Bars above a line while the first player is ahead, and below it while they are behind."""
    if len(leads) > width:
        leads = [leads[(column + 1) * len(leads) // width - 1] for column in range(width)]
    half, most = (height - 1) // 2, max([10, *map(abs, leads)])
    levels = [math.ceil(2 * half * abs(lead) / most) for lead in leads]

    def row(distance: int, player: int) -> Line:
        marks = (" ▄█", " ▀█")[player]
        return [
            styled(
                marks[max(0, min(2, level - 2 * distance)) * ((lead < 0) == player)],
                style.player_colour(player),
            )
            for lead, level in zip(leads, levels, strict=True)
        ]

    above, below = ([row(distance, player) for distance in range(half)] for player in (0, 1))
    return [*above[::-1], [styled("─" * width, style.faint)], *below]


def draw_gauge(share: float, width: int, colour: str, style: RenderStyle) -> Line:
    filled = round(share * width)
    return [styled("━" * filled, colour), styled("─" * (width - filled), style.faint)]


class Curve(NamedTuple):
    xs: Sequence[float]
    ys: Sequence[float]
    colour: str
    mark: str = ""
    """The character to draw with, where curves must be told apart. Without one, fine dots."""


def draw_plot(
    curves: Sequence[Curve],
    size: tuple[int, int],
    limits: tuple[float, float],
    style: RenderStyle,
    levels: Mapping[str, float] | None = None,
    number_format: str = ",.0f",
    floor: float = 0,
) -> Lines:
    """Curves up to `limits`, over named lines. The scale is logarithmic if it has a `floor`."""
    columns, rows = size[0] - _AXIS_WIDTH, size[1] - 1
    x_limit, y_limit = (limit or 1 for limit in limits)
    y_limit = max(y_limit, 2 * floor)
    grid = [[gap(1)] * columns for _ in range(rows)]

    def dot_row(y: float) -> int:
        share = math.log(max(y, floor) / floor, y_limit / floor) if floor else y / y_limit
        return round((1 - max(0, min(1, share))) * (4 * rows - 1))

    named: dict[int, list[str]] = {}
    for name, level in (levels or {}).items():
        label = f"{'↑ ' * (level > y_limit)}{name} {level:{number_format}}"
        named.setdefault(dot_row(level) // 4, []).append(label)
    for row, names in named.items():
        label = f" {', '.join(names)}".rjust(columns, "╌")[-columns:]
        grid[row] = [styled(mark, style.faint if mark == "╌" else style.muted) for mark in label]

    for curve in curves:
        dots: dict[tuple[int, int], int] = {}
        for x, y in _trace(curve, x_limit, 2 * columns):
            (row, down), (column, across) = divmod(dot_row(y), 4), divmod(x, 2)
            dots[row, column] = dots.get((row, column), 0) | _BRAILLE_DOTS[down][across]
        for (row, column), bits in dots.items():
            grid[row][column] = styled(curve.mark or chr(0x2800 + bits), curve.colour)

    middle = math.sqrt(floor * y_limit) if floor else y_limit / 2
    ticks = {(rows - 1) // 2: middle} if rows > 6 else {}
    ticks |= {0: y_limit, rows - 1: floor}
    lines = []
    for row, line in enumerate(grid):
        tick = f"{ticks[row]:{number_format}} ┤" if row in ticks else "│"
        lines.append([styled(tick.rjust(_AXIS_WIDTH), style.muted), *line])
    return [*lines, [styled(("└" + "─" * columns).rjust(size[0]), style.muted)]]


def _trace(curve: Curve, x_limit: float, dots_across: int) -> list[tuple[int, float]]:
    """The curve's height at each column of dots, joining its points with straight lines."""
    points = [
        (round(x / x_limit * (dots_across - 1)), y) for x, y in zip(curve.xs, curve.ys, strict=True)
    ]
    traced = points[:1]
    for x, y in points[1:]:
        x0, y0 = traced[-1]
        traced += [(at, y0 + (y - y0) * (at - x0) / (x - x0)) for at in range(x0 + 1, x + 1)]
    return traced
