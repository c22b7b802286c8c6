"""Pieces: alone, in the hand, and all 19 in a gallery.

A piece's pitch is the columns from one cell to the next. An even one is twice a board's scale.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from tilegame.engine.bitboard import any_cell
from tilegame.engine.pieces import PIECES, Piece
from tilegame.engine.position import Position
from tilegame.engine.rules import SLOTS
from tilegame.render.board import players_tile
from tilegame.render.lines import HEAVY, ROUND, Lines, centred, framed, gap, side_by_side, styled
from tilegame.render.style import RenderStyle
from tilegame.render.tiles import BLANK, Tile, draw_tiles

SMALLEST_PITCH = 2
_LARGEST_PITCH = 10
_LONGEST = max(max(piece.height, piece.width) for piece in PIECES)
_HALVES = {(False, False): " ", (True, False): "▀", (False, True): "▄", (True, True): "█"}


def slot_size(pitch: int = SMALLEST_PITCH) -> tuple[int, int]:
    """Columns and rows, with the frame."""
    margin = 1 if pitch > SMALLEST_PITCH else 0
    return pitch * _LONGEST + margin + 2, math.ceil(pitch * _LONGEST / 2) + 2


def largest_pitch(width: int, height: int, style: RenderStyle) -> int:
    """For a hand that has this much room."""
    step = 2 if style.ascii else 1  # an odd one needs half blocks
    for pitch in range(_LARGEST_PITCH, SMALLEST_PITCH, -step):
        slot_width, slot_height = slot_size(pitch)
        if SLOTS * slot_width <= width and slot_height <= height:
            return pitch
    return SMALLEST_PITCH


def draw_piece(
    piece: Piece,
    style: RenderStyle,
    pitch: int = SMALLEST_PITCH,
    dimmed: bool = False,
    player: int | None = None,
) -> Lines:
    if dimmed:
        tile = Tile("faded", style.faint)
    elif player is None:
        tile = Tile("solid", style.piece_colour(piece.id))
    else:
        tile = players_tile(player, style)
    if pitch % 2:
        return _draw_in_half_blocks(piece, pitch, tile.colour if style.colour else None)
    box = [(row, col) for row in range(piece.height) for col in range(piece.width)]
    tiles = [tile if cell in piece.cells else BLANK for cell in box]
    lines = draw_tiles(tiles, piece.width, pitch // 2, style)
    return lines if pitch == SMALLEST_PITCH else [[gap(1), *line] for line in lines]


def _draw_in_half_blocks(piece: Piece, pitch: int, colour: str | None) -> Lines:
    """The same square tiles with the same gaps, at a size between two of the board's."""

    def is_filled(x: int, y: int) -> bool:
        in_gap = x % pitch == 0 or y % pitch == 0
        return not in_gap and (y // pitch, x // pitch) in piece.cells

    lines = []
    for y in range(0, pitch * piece.height, 2):
        line = []
        for x in range(pitch * piece.width + 1):
            mark = _HALVES[is_filled(x, y), is_filled(x, y + 1)]
            line.append(Segment(mark, Style(color=colour, bgcolor=colour if mark == "█" else None)))
        lines.append(line)
    return lines


class Slot(NamedTuple):
    piece: Piece | None
    label: str = ""
    picked: bool = False
    stuck: bool = False
    player: int | None = None


@lru_cache(maxsize=512)
def _draw_slot(slot: Slot, pitch: int, width: int, style: RenderStyle) -> Lines:
    height = slot_size(pitch)[1]
    piece = draw_piece(slot.piece, style, pitch, slot.stuck, slot.player) if slot.piece else []
    inside = centred(piece, width - 2, height - 2)
    foot = "no fit" if slot.stuck else ""
    label = slot.label if slot.piece else ""
    if slot.picked:
        return framed(inside, style.accent, styled(label, style.accent, bold=True), foot, HEAVY)
    return framed(inside, style.faint, styled(label, style.muted), foot, ROUND)


def draw_hand(
    position: Position,
    style: RenderStyle,
    pitch: int,
    width: int,
    picked: int | None = None,
    labels: Sequence[str] = ("",) * SLOTS,
    player: int | None = None,
) -> Lines:
    """Each slot in a frame. A piece that fits nowhere is dimmed."""
    slot_width = max(width // SLOTS, slot_size(pitch)[0])
    slots = []
    for number, piece in enumerate(position.pieces):
        stuck = piece is not None and not any_cell(position.fits(number))
        slot = Slot(piece, labels[number], number == picked, stuck, player)
        slots.append(_draw_slot(slot, pitch, slot_width, style))
    return side_by_side(slots)


def draw_named_pieces(style: RenderStyle, width: int) -> Lines:
    """Every piece under its name, in as many rows as the width needs."""
    column = max(len(piece.name) for piece in PIECES) + 2
    cards = [
        [[styled(piece.name.ljust(column), bold=True)], *draw_piece(piece, style), []]
        for piece in sorted(PIECES, key=lambda piece: (piece.height, piece.width))
    ]
    across = max(1, width // column)
    rows = (side_by_side(cards[start : start + across]) for start in range(0, len(cards), across))
    return [line for row in rows for line in row]
