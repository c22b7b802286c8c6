"""Lines of styled segments, and ways to put them together."""

import textwrap
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment, Segments
from rich.style import Style

from tilegame.errors import harmless
from tilegame.render.ascii import to_ascii
from tilegame.render.style import RenderStyle

Line = list[Segment]
Lines = list[Line]

ROUND = "╭─╮│╰╯"
HEAVY = "┏━┓┃┗┛"
_PLAIN = Style()  # under NO_COLOR, Textual cannot draw a segment that has no style at all


@lru_cache(maxsize=4096)
def styled(text: str, colour: str | None = None, bold: bool = False) -> Segment:
    text = text if text.isprintable() else harmless(text).replace("\n", " ")
    return Segment(text, Style(color=colour, bold=bold or None) if colour or bold else _PLAIN)


def gap(width: int) -> Segment:
    return Segment(" " * width, _PLAIN)


def width_of(lines: Lines) -> int:
    return max(map(Segment.get_line_length, lines), default=0)


def fitted(line: Line, width: int) -> Line:
    return Segment.adjust_line_length(line, width, _PLAIN)


def centred(lines: Lines, width: int, height: int) -> Lines:
    left = gap((width - width_of(lines)) // 2)
    top = (height - len(lines)) // 2
    blank: Lines = [[]]
    rows = blank * top + lines + blank * (height - top - len(lines))
    return [fitted([left, *row], width) for row in rows]


def side_by_side(blocks: Sequence[Lines], spacing: int = 0) -> Lines:
    widths = [width_of(block) + spacing for block in blocks]
    lines = []
    for parts in zip_longest(*blocks):
        line = []
        for part, width in zip(parts, widths, strict=True):
            line += fitted(part or [], width)
        lines.append(line)
    return lines


def spread(left: Line, right: Line, width: int) -> Line:
    """One line with a part at each end. If they do not both fit, the left is cut."""
    return [*fitted(left, max(0, width - width_of([right]) - 1)), gap(1), *right]


def wrapped(text: str, width: int, colour: str | None = None, bold: bool = False) -> Lines:
    paragraphs = (textwrap.wrap(part, max(1, width)) or [""] for part in text.splitlines())
    return [[styled(row, colour, bold)] for rows in paragraphs for row in rows]


def edge(marks: str, width: int, colour: str, label: Segment | None) -> Line:
    """The top or bottom of a frame. `marks` are its two corners and its rule."""
    left, right, rule = list(marks)
    end = styled(right, colour)
    if not label or not label.text:
        return [styled(left + rule * width, colour), end]
    text = f" {set_cell_size(label.text, min(label.cell_length, width - 3))} "
    rest = rule * (width - 1 - cell_len(text))
    return [styled(left + rule, colour), Segment(text, label.style), styled(rest, colour), end]


def framed(
    lines: Lines, colour: str, title: Segment | None = None, foot: str = "", box: str = ROUND
) -> Lines:
    """A frame round lines that are all of one width."""
    top_left, rule, top_right, side, bottom_left, bottom_right = list(box)
    width = width_of(lines[:1])
    wall = styled(side, colour)
    return [
        edge(top_left + top_right + rule, width, colour, title),
        *([wall, *line, wall] for line in lines),
        edge(bottom_left + bottom_right + rule, width, colour, styled(foot, bold=True)),
    ]


def printable(lines: Lines, style: RenderStyle) -> Segments:
    """For a Rich console."""
    segments = [segment for line in lines for segment in (*line, Segment.line())]
    if style.ascii:
        segments = [segment._replace(text=to_ascii(segment.text)) for segment in segments]
    return Segments(segments)


def overlaid(lines: Lines, block: Lines, left: int, top: int) -> Lines:
    """With a block drawn over them, and moved as far as it takes to fit."""
    width = width_of(block)
    whole = width_of(lines[:1])
    left = max(0, min(left, whole - width))
    top = max(0, min(top, len(lines) - len(block)))
    result = list(lines)
    for y, row in enumerate(block[: len(lines)], top):
        before, _, after = Segment.divide(lines[y], [left, left + width, whole])
        result[y] = [*before, *fitted(row, width), *after]
    return result


def link(label: str, key: str, action: str, style: RenderStyle) -> Line:
    """A key and what it does, which runs an action of the screen when it is clicked."""
    click = Style(meta={"@click": f"screen.{action}"})
    key_style = Style(color=style.accent, bold=True) + click
    return [Segment(harmless(key), key_style), Segment(f" {harmless(label)}", click)]


def flowed(parts: Sequence[Line], width: int, spacing: int = 2) -> Lines:
    """As words are set in a paragraph."""
    lines: Lines = []
    for part in parts:
        if lines and width_of(lines[-1:]) + spacing + width_of([part]) <= width:
            lines[-1] += [gap(spacing), *part]
        else:
            lines.append(list(part))
    return lines


def heading(text: str, width: int, style: RenderStyle, note: str = "") -> Line:
    """A panel's title, on a rule."""
    title = styled(f"{text} ", style.muted, bold=True)
    end = styled(f" {note}" if note else "", style.muted)
    if title.cell_length + end.cell_length > width:
        end = gap(0)
    rule = "─" * (width - title.cell_length - end.cell_length)
    return [title, styled(rule, style.faint), end]
