"""A number in large figures. They are drawn in thin lines, so as not to look like a piece."""

from tilegame.render.lines import Lines, styled
from tilegame.render.style import RenderStyle

_FIGURES = (
    "╭─╮╶╮ ╶─╮╶─╮╷ ╷╭─╴╭─╴╶─╮╭─╮╭─╮",
    "│ │ │ ╭─╯ ─┤╰─┤╰─╮├─╮  │├─┤╰─┤",
    "╰─╯╶┴╴╰─╴╶─╯  ╵╶─╯╰─╯  ╵╰─╯╶─╯",
)
_WIDTH = len(_FIGURES[0]) // 10


def draw_number(number: int, colour: str, style: RenderStyle) -> Lines:
    if style.ascii:
        return [[], [styled(f"{number:,}", colour, bold=True)], []]
    starts = [int(digit) * _WIDTH for digit in str(number)]
    return [[styled(row[at : at + _WIDTH], colour, True) for at in starts] for row in _FIGURES]
