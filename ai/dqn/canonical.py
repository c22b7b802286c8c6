"""How a position is shown to the network.

Turning the board or reordering the hand changes nothing in the game, so up to 48 positions are
really one. The network is always shown the same one of them, and has that much less to learn.
"""

from typing import NamedTuple

from tilegame.engine.bitboard import CELL_COUNT, SIZE, Bitboard, column_bits, row_bits
from tilegame.engine.pieces import BY_ID, Piece
from tilegame.engine.rules import SLOTS, fill_slot, pack_hand, piece_in
from tilegame.engine.symmetry import (
    SYMMETRIES,
    inverse,
    transform_board,
    transform_corner,
    transform_piece,
    transform_vector,
)
from tilegame.jit.markers import count_bits, jitable, table


def _family(piece: Piece | None) -> int:
    """Bars, small blocks or large blocks. Like pieces want like places."""
    if piece is None or piece.height != piece.width:
        return 0
    return 1 if piece.width < 3 else 2


_home_slot = table(map(_family, BY_ID))
# Of a piece's turns, the one with the highest number here is the standard one.
_ELBOWS = {"nw": 3, "ne": 0, "sw": 0, "se": -3}
_elbow_first = table(p.id + _ELBOWS.get(p.name[-2:], 0) if p else 0 for p in BY_ID)
_middle = table((p.height - 1) // 2 * SIZE + (p.width - 1) // 2 if p else 0 for p in BY_ID)


class Canonicalisation(NamedTuple):
    """Which parts of the view a model was trained with."""

    sort_hand: bool = False
    turn_board: bool = False
    centre_outputs: bool = False
    """An output stands for a piece's middle cell, and not for its top-left corner."""
    elbow_top_left: bool = False
    """A corner piece is turned to point at the top left, and not at the bottom right."""


@jitable
def _transformed_pieces(symmetry: int, hand: int) -> tuple[int, int, int]:
    return (
        transform_piece(symmetry, piece_in(hand, 0)),
        transform_piece(symmetry, piece_in(hand, 1)),
        transform_piece(symmetry, piece_in(hand, 2)),
    )


@jitable
def _sorted_hand(first: int, second: int, third: int) -> int:
    """Largest first, each piece takes its family's slot, or else the next free one."""
    largest = max(first, second, third)  # ids go by size
    smallest = min(first, second, third)
    middle = first + second + third - largest - smallest
    hand = 0
    for piece in (largest, middle, smallest):
        slot = _home_slot(piece)
        while piece_in(hand, slot):
            slot = (slot + 1) % SLOTS
        hand = fill_slot(hand, slot, piece)
    return hand


@jitable
def _standard_symmetry(view: Canonicalisation, board: Bitboard, hand: int) -> int:
    """Turn the largest piece one fixed way, and then the filled cells towards the top left.

    Most good places then touch the board above and to the left of the piece, whatever it is.
    """
    down = across = 0
    for line in range(SIZE):
        down += (2 * line - (SIZE - 1)) * count_bits(row_bits(board, line))
        across += (2 * line - (SIZE - 1)) * count_bits(column_bits(board, line))
    best = 0
    best_rank = -(1 << 62)
    for symmetry in range(SYMMETRIES):
        turned_down, turned_across = transform_vector(symmetry, down, across)
        first, second, third = _transformed_pieces(symmetry, hand)
        if view.elbow_top_left:
            first = _elbow_first(first)
            second = _elbow_first(second)
            third = _elbow_first(third)
        rank = (max(first, second, third) << 20) - 2 * turned_down - turned_across
        if rank > best_rank:
            best = symmetry
            best_rank = rank
    return best


@jitable
def canonicalise(view: Canonicalisation, board: Bitboard, hand: int) -> tuple[Bitboard, int, int]:
    """The board and hand as the network sees them, and the symmetry that made them so."""
    symmetry = _standard_symmetry(view, board, hand) if view.turn_board else 0
    pieces = _transformed_pieces(symmetry, hand)
    seen_hand = _sorted_hand(*pieces) if view.sort_hand else pack_hand(*pieces)
    return transform_board(symmetry, board), seen_hand, symmetry


@jitable
def first_output(view: Canonicalisation, slot: int, piece: int) -> int:
    """The output for a slot's piece at cell 0. Add a cell to get the output for that cell."""
    return slot * CELL_COUNT + (_middle(piece) if view.centre_outputs else 0)


@jitable
def real_action(hand: int, symmetry: int, seen_piece: int, seen_cell: int) -> int:
    """The action on the real board for a piece and cell of the seen one."""
    back = inverse(symmetry)
    piece = transform_piece(back, seen_piece)
    slot = 0
    while slot < SLOTS - 1 and piece_in(hand, slot) != piece:
        slot += 1
    return slot * CELL_COUNT + transform_corner(back, seen_piece, seen_cell)
