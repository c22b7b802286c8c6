"""Pieces: alone, in the hand, and all 19 in a gallery."""

from collections.abc import Sequence
from functools import lru_cache

from tilegame.engine.bitboard import any_cell
from tilegame.engine.pieces import PIECES, Piece
from tilegame.engine.position import Position
from tilegame.engine.rules import SLOTS
from tilegame.tui.drawing.lines import (
    HEAVY,
    ROUND,
    Lines,
    centred,
    framed,
    side_by_side,
    words,
)
from tilegame.tui.drawing.look import Look
from tilegame.tui.drawing.tiles import BLANK, Tile, draw_tiles

_LONGEST = max(max(piece.height, piece.width) for piece in PIECES)


def slot_size(scale: int) -> tuple[int, int]:
    """Columns and rows, with the frame."""
    return 2 * scale * _LONGEST + 2, scale * _LONGEST + 2


def draw_piece(piece: Piece, look: Look, scale: int = 1, dimmed: bool = False) -> Lines:
    tile = Tile("faded", look.faint) if dimmed else Tile("solid", look.piece_colour(piece.id))
    box = [(row, col) for row in range(piece.height) for col in range(piece.width)]
    tiles = [tile if cell in piece.cells else BLANK for cell in box]
    return draw_tiles(tiles, piece.width, scale, look)


@lru_cache(maxsize=512)
def _draw_slot(
    piece: Piece | None, label: str, picked: bool, stuck: bool, scale: int, look: Look
) -> Lines:
    width, height = slot_size(scale)
    inside = centred(draw_piece(piece, look, scale, stuck) if piece else [], width - 2, height - 2)
    colour, box = (look.accent, HEAVY) if picked else (look.faint, ROUND)
    title = words(label if piece else "", look.accent if picked else look.muted, bold=picked)
    return framed(inside, colour, title, "no fit" if stuck else "", box)


def draw_slots(
    position: Position,
    look: Look,
    picked: int | None = None,
    scale: int = 1,
    labels: Sequence[str] = ("",) * SLOTS,
) -> list[Lines]:
    """Each slot in a frame. A piece that fits nowhere is dimmed."""
    slots = []
    for slot, piece in enumerate(position.pieces):
        stuck = piece is not None and not any_cell(position.fits(slot))
        slots.append(_draw_slot(piece, labels[slot], slot == picked, stuck, scale, look))
    return slots


def draw_named_pieces(look: Look, width: int) -> Lines:
    """Every piece under its name, in as many rows as the width needs."""
    column = max(len(piece.name) for piece in PIECES) + 2
    cards = [
        [[words(piece.name.ljust(column), bold=True)], *draw_piece(piece, look), []]
        for piece in sorted(PIECES, key=lambda piece: (piece.height, piece.width))
    ]
    across = max(1, width // column)
    rows = (side_by_side(cards[start : start + across]) for start in range(0, len(cards), across))
    return [line for row in rows for line in row]
