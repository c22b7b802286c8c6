"""The facts about boards and plans that the coach's reasons rest on."""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate

from tilegame.engine.bitboard import (
    NO_CELLS,
    Bitboard,
    any_cell,
    complement,
    each_cell,
    neighbours,
    popcount,
    union,
    without,
)
from tilegame.engine.notation import in_words, line_names
from tilegame.engine.pieces import Piece
from tilegame.engine.position import Move, Position
from tilegame.engine.rules import covered, fits


class Playout:
    """A way to play a hand: a move, and the best moves after it."""

    def __init__(self, before: Position, moves: Sequence[Move]) -> None:
        self.positions = list(accumulate(moves, Position.after, initial=before))
        self.after = self.positions[1]
        self.end = self.positions[-1]
        self.piece = before.piece(moves[0].slot)
        self.covered = before.covered_by(moves[0])
        steps = zip(self.positions, moves, strict=False)
        self.clears = [position.lines_cleared_by(move)[0] for position, move in steps]
        """The cells that each move clears."""
        self.lines = [name for cells in self.clears for name in line_names(cells)]


def places(board: Bitboard, piece: Piece) -> int:
    return popcount(fits(board, piece.id))


def has_room(board: Bitboard, piece: Piece) -> bool:
    return any_cell(fits(board, piece.id))


def room(board: Bitboard, piece: Piece) -> Bitboard:
    """The cells that the piece could lie on."""
    spots = (covered(piece.id, cell) for cell in each_cell(fits(board, piece.id)))
    return reduce(union, spots, NO_CELLS)


def holes(board: Bitboard) -> Bitboard:
    """The free cells that have no free neighbour."""
    return without(complement(board), neighbours(complement(board)))


def best_clear(position: Position) -> Bitboard:
    """The most that one move could clear."""
    clears = (position.lines_cleared_by(move)[0] for move in position.legal_moves())
    return max(clears, key=popcount, default=NO_CELLS)


def other_boards(before: Position, move: Move) -> list[Bitboard]:
    """Those that the same piece would leave in each of its other places."""
    others = (each for each in before.legal_moves() if each.slot == move.slot and each != move)
    return [before.after(other).board for other in others]


def names_of(lines: Bitboard) -> str:
    return in_words(line_names(lines))


def in_hand(position: Position) -> list[Piece]:
    return [piece for piece in position.pieces if piece]
