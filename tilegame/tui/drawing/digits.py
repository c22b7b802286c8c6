"""A number in large figures."""

from tilegame.tui.drawing.lines import Lines, words
from tilegame.tui.drawing.look import Look

_FIGURES = (
    "█▀█ ▄█  ▀▀█ ▀▀█ █ █ █▀▀ █▀▀ ▀▀█ █▀█ █▀█ ",
    "█ █  █  █▀▀  ▀█ ▀▀█ ▀▀█ █▀█   █ █▀█ ▀▀█ ",
    "▀▀▀ ▀▀▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀   ▀ ▀▀▀ ▀▀▀ ",
)
_WIDTH = len(_FIGURES[0]) // 10


def draw_number(number: int, look: Look) -> Lines:
    if look.ascii:
        return [[words(f"{number:,}", look.accent, bold=True)]]
    starts = [int(digit) * _WIDTH for digit in str(number)]
    return [[words(row[at : at + _WIDTH], look.accent) for at in starts] for row in _FIGURES]
