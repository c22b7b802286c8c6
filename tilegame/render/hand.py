"""Pieces: alone, in the hand, and all 19 in a gallery."""

from collections.abc import Sequence
from functools import lru_cache

from tilegame.engine.bitboard import any_cell
from tilegame.engine.pieces import PIECES, Piece
from tilegame.engine.position import Position
from tilegame.engine.rules import SLOTS
from tilegame.render.board import players_tile
from tilegame.render.lines import (
    HEAVY,
    ROUND,
    Lines,
    centred,
    framed,
    side_by_side,
    styled,
)
from tilegame.render.style import RenderStyle, mix
from tilegame.render.tiles import BLANK, Tile, draw_tiles

_LONGEST = max(max(piece.height, piece.width) for piece in PIECES)


def slot_size(scale: int) -> tuple[int, int]:
    """Columns and rows, with the frame."""
    return 2 * scale * _LONGEST + 2, scale * _LONGEST + 2


def draw_piece(
    piece: Piece,
    style: RenderStyle,
    scale: int = 1,
    dimmed: bool = False,
    player: int | None = None,
) -> Lines:
    colour = style.piece_colour(piece.id) if player is None else style.player_colour(player)
    tile = Tile("solid", colour) if player is None else players_tile(player, style)
    if dimmed:
        tile = Tile("faded", style.faint)
    if scale == 1:  # there is no room for a gap between cells, so each gets an outline
        ink = mix(tile.colour or colour, "#000000", 0.4)
        tile = tile._replace(mark="::" if dimmed else "()" if player else "[]", ink=ink)
    box = [(row, col) for row in range(piece.height) for col in range(piece.width)]
    tiles = [tile if cell in piece.cells else BLANK for cell in box]
    return draw_tiles(tiles, piece.width, scale, style)


@lru_cache(maxsize=512)
def _draw_slot(
    piece: Piece | None,
    label: str,
    picked: bool,
    stuck: bool,
    scale: int,
    style: RenderStyle,
    player: int | None,
) -> Lines:
    width, height = slot_size(scale)
    inside = centred(
        draw_piece(piece, style, scale, stuck, player) if piece else [], width - 2, height - 2
    )
    colour, box = (style.accent, HEAVY) if picked else (style.faint, ROUND)
    title = styled(label if piece else "", style.accent if picked else style.muted, bold=picked)
    return framed(inside, colour, title, "no fit" if stuck else "", box)


def draw_slots(
    position: Position,
    style: RenderStyle,
    picked: int | None = None,
    scale: int = 1,
    labels: Sequence[str] = ("",) * SLOTS,
    player: int | None = None,
) -> list[Lines]:
    """Each slot in a frame. A piece that fits nowhere is dimmed."""
    slots = []
    for slot, piece in enumerate(position.pieces):
        stuck = piece is not None and not any_cell(position.fits(slot))
        slots.append(_draw_slot(piece, labels[slot], slot == picked, stuck, scale, style, player))
    return slots


def draw_bare_hand(position: Position, style: RenderStyle, picked: int | None = None) -> Lines:
    """Without frames, for a narrow place."""
    cards = [
        [
            *draw_piece(piece, style),
            [styled("▲" * 2 * piece.width * (slot == picked), style.accent)],
        ]
        for slot, piece in enumerate(position.pieces)
        if piece
    ]
    return side_by_side(cards, 2)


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
