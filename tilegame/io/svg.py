"""A board and its hands as an SVG picture, which is how they show in a notebook."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

Cell = tuple[int, int]

_CELL = 24
_HAND_CELL = 12
_MARGIN = 12
_TEXT_HEIGHT = 20
_LONGEST_PIECE = 5
_SLOT = (_LONGEST_PIECE + 1) * _HAND_CELL
_BACKGROUND = "#1c1c1c"
_EMPTY = "#383838"
_COLOURS = "#56b4e9", "#e69f00"


class Hand(NamedTuple):
    caption: str
    pieces: Sequence[Sequence[Cell]]
    """The cells of the piece in each slot."""


def draw_svg(rows: Sequence[str], hands: Sequence[Hand], title: str) -> str:
    """`rows` have a # for each filled cell."""
    board_side = len(rows) * _CELL
    cells = [(row, col) for row, marks in enumerate(rows) for col in range(len(marks))]
    filled = [(row, col) for row, col in cells if rows[row][col] == "#"]
    parts = _squares(set(cells) - set(filled), _MARGIN, _MARGIN, _CELL, _EMPTY)
    parts += _squares(filled, _MARGIN, _MARGIN, _CELL, _COLOURS[0])

    left = 2 * _MARGIN + board_side
    top = _MARGIN + _TEXT_HEIGHT // 2
    parts.append(_text(title, left, top))
    for hand, colour in zip(hands, _COLOURS, strict=False):
        top += _TEXT_HEIGHT + _MARGIN
        parts.append(_text(hand.caption, left, top))
        for slot, piece in enumerate(hand.pieces):
            parts += _squares(piece, left + slot * _SLOT, top + _MARGIN, _HAND_CELL, colour)
        top += _SLOT

    width = left + 3 * _SLOT
    height = board_side + 2 * _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
        f'<rect width="{width}" height="{height}" rx="8" fill="{_BACKGROUND}"/>'
        f"{''.join(parts)}</svg>"
    )


def _squares(cells: Iterable[Cell], left: int, top: int, size: int, colour: str) -> list[str]:
    return [
        f'<rect x="{left + col * size}" y="{top + row * size}" width="{size - 2}" '
        f'height="{size - 2}" rx="{size // 8}" fill="{colour}"/>'
        for row, col in sorted(cells)
    ]


def _text(words: str, x: int, y: int) -> str:
    style = 'fill="#eeeeee" font-family="sans-serif" font-size="14"'
    return f'<text x="{x}" y="{y}" {style}>{words}</text>'
