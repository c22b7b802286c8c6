"""Line plots as image files."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from numpy.typing import ArrayLike

from tilegame.errors import TilegameError
from tilegame.io.files import write_atomically

COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#666666")
"""Okabe and Ito's, for colour-blind readers."""
_DASHES = ("-", "--", "-.", ":")
_FORMATS = ("png", "svg", "pdf")


class Series(NamedTuple):
    name: str
    xs: ArrayLike
    ys: ArrayLike


class Panel(NamedTuple):
    title: str
    x_label: str
    series: Sequence[Series]
    levels: Mapping[str, float] = {}
    """Named horizontal lines."""


def image_format(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise TilegameError(f"the image {path} must end in .png, .svg or .pdf")
    return kind


def save_plot(path: Path, panels: Sequence[Panel]) -> None:
    from matplotlib.figure import Figure  # slow to load

    rows = (len(panels) + 1) // 2
    figure = Figure(figsize=(10, 3.8 * rows), layout="constrained")
    for place, panel in enumerate(panels, 1):
        axes = figure.add_subplot(rows, 2, place)
        for number, (name, xs, ys) in enumerate(panel.series):
            colour, dashes = COLOURS[number % len(COLOURS)], _DASHES[number % len(_DASHES)]
            axes.plot(xs, ys, color=colour, linestyle=dashes, label=name)
        for name, level in panel.levels.items():
            axes.axhline(level, color="#999999", linewidth=0.6)
            axes.text(0.99, level, name, size=8, ha="right", transform=axes.get_yaxis_transform())
        axes.set(title=panel.title, xlabel=panel.x_label, xlim=(0, None), ylim=(0, None))
        if any(series.name for series in panel.series):
            axes.legend(fontsize=8)
    image = io.BytesIO()
    figure.savefig(image, format=image_format(path), dpi=100)
    write_atomically(path, image.getvalue())
