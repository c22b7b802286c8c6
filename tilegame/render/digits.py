"""A number in large figures."""

from tilegame.render.lines import Lines, styled
from tilegame.render.style import RenderStyle

_FIGURES = (
    "█▀█ ▄█  ▀▀█ ▀▀█ █ █ █▀▀ █▀▀ ▀▀█ █▀█ █▀█ ",
    "█ █  █  █▀▀  ▀█ ▀▀█ ▀▀█ █▀█   █ █▀█ ▀▀█ ",
    "▀▀▀ ▀▀▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀ ",
)
_WIDTH = len(_FIGURES[0]) // 10


def draw_number(number: int, style: RenderStyle) -> Lines:
    if style.ascii:
        return [[styled(f"{number:,}", style.accent, bold=True)]]
    starts = [int(digit) * _WIDTH for digit in str(number)]
    return [[styled(row[at : at + _WIDTH], style.accent) for at in starts] for row in _FIGURES]
