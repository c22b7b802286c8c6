"""Line plots, in the terminal and as image files."""

import io
from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from rich.console import Console

from tilegame.errors import TilegameError
from tilegame.io.files import write_atomically
from tilegame.render.charts import Curve, draw_plot
from tilegame.render.lines import printable, styled
from tilegame.render.style import console_style

_COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#666666")
"""Okabe and Ito's, for colour-blind readers."""
_DASHES = ("-", "--", "-.", ":")
_FORMATS = ("png", "svg", "pdf")
LOWEST_SCORE = 50
"""Where a log scale of scores starts: below what random moves get."""


class Series(NamedTuple):
    name: str
    xs: Sequence[float]
    ys: Sequence[float]


class Panel(NamedTuple):
    title: str
    x_label: str
    series: Sequence[Series]
    levels: Mapping[str, float] = {}
    """Named horizontal lines."""
    log: bool = False


def print_plot(console: Console, panel: Panel, number_format: str = ",.0f") -> None:
    style, width = console_style(console), max(30, min(console.width, 80))
    looks = zip(panel.series, cycle(_COLOURS), cycle(ascii_lowercase))
    named = [(name, Curve(xs, ys, colour, mark)) for (name, xs, ys), colour, mark in looks if xs]
    curves = [curve for _, curve in named]
    if not curves:
        return
    right, top = max(max(c.xs) for c in curves), max(max(c.ys) for c in curves)
    floor = LOWEST_SCORE * panel.log
    plot = draw_plot(curves, (width, 12), (right, top), style, panel.levels, number_format, floor)
    title = [styled(panel.title + " (log scale)" * panel.log, bold=True)]
    axis = [styled(f"{'0':>8}{f'{right:,.0f} {panel.x_label}':>{width - 8}}", style.muted)]
    key = [[styled(f"{curve.mark:>8} {name}", curve.colour)] for name, curve in named]
    console.print(printable([[], title, *plot, axis, *key], style))


def image_format(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise TilegameError(f"the image {path} must end in .png, .svg or .pdf")
    return kind


def save_plot(path: Path, panels: Sequence[Panel]) -> None:
    from matplotlib import rc_context  # slow to load
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator

    rows, columns = (len(panels) + 1) // 2, min(2, len(panels))
    figure, image = Figure(figsize=(10, 3.8 * rows), layout="constrained"), io.BytesIO()
    with rc_context({"text.parse_math": False, "axes.formatter.min_exponent": 9}):
        for place, panel in enumerate(panels, 1):
            axes = figure.add_subplot(rows, columns, place)
            looks = zip(panel.series, cycle(_COLOURS), cycle(_DASHES))
            lines = [
                axes.plot(xs, ys, dashes, color=colour)[0] for (_, xs, ys), colour, dashes in looks
            ]
            for name, level in panel.levels.items():
                axes.axhline(level, color="#999999", linewidth=0.6)
                axes.text(
                    0.99, level, name, size=8, ha="right", transform=axes.get_yaxis_transform()
                )
            axes.set(title=panel.title, xlabel=panel.x_label, xlim=(0, None))
            if panel.log:
                axes.set(yscale="log", ylim=(LOWEST_SCORE, None))
                axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
                axes.yaxis.set_major_formatter("{x:,.0f}")
                axes.yaxis.set_minor_formatter("")
            if any(names := [series.name for series in panel.series]):
                axes.legend(lines, names, fontsize=8)
        figure.savefig(image, format=image_format(path), dpi=100)
    write_atomically(path, image.getvalue())
