"""A position: everything that a player can see, and nothing that they cannot."""

from collections.abc import Sequence
from typing import NamedTuple

from tilegame.engine import rules
from tilegame.engine.bitboard import (
    CELL_COUNT,
    NO_CELLS,
    SIZE,
    Bitboard,
    any_cell,
    contains,
    each_cell,
    intersection,
    union,
)
from tilegame.engine.pieces import BY_ID, Piece
from tilegame.engine.rules import SLOTS
from tilegame.errors import IllegalMoveError


class Move(NamedTuple):
    """The piece in a slot (0-2) goes with the top-left corner of its bounding box on a cell."""

    slot: int
    row: int
    col: int

    @property
    def cell(self) -> int:
        return self.row * SIZE + self.col

    @property
    def action(self) -> int:
        return self.slot * CELL_COUNT + self.cell

    @staticmethod
    def from_action(action: int) -> "Move":
        return Move(action // CELL_COUNT, action // SIZE % SIZE, action % SIZE)


def hand_of(pieces: Sequence[Piece | None]) -> int:
    """Pack up to three pieces into a hand."""
    ids = [piece.id if piece else 0 for piece in pieces]
    return rules.pack_hand(*ids, *[0] * (SLOTS - len(ids)))


def pieces_of(hand: int) -> tuple[Piece | None, ...]:
    return tuple(BY_ID[rules.piece_in(hand, slot)] for slot in range(SLOTS))


class Position(NamedTuple):
    board: Bitboard = NO_CELLS
    hand: int = 0
    """Packed, as in `rules`. `pieces` unpacks it."""
    score: int = 0
    round: int = 1
    paint: bytes = bytes(CELL_COUNT)
    """For each cell, the id of the last piece that covered it. Only drawing uses it."""

    @property
    def pieces(self) -> tuple[Piece | None, ...]:
        """The three slots, with None for a piece already placed."""
        return pieces_of(self.hand)

    @property
    def over(self) -> bool:
        return self.hand != 0 and not rules.can_move(self.board, self.hand)

    @property
    def rows(self) -> list[str]:
        """The board as ten strings: `#` filled, `.` empty."""
        marks = "".join(".#"[contains(self.board, cell)] for cell in range(CELL_COUNT))
        return [marks[start : start + SIZE] for start in range(0, CELL_COUNT, SIZE)]

    def piece(self, slot: int) -> Piece:
        piece = BY_ID[rules.piece_in(self.hand, slot)] if 0 <= slot < SLOTS else None
        if piece is None:
            raise IllegalMoveError(f"there is no piece in slot {slot}")
        return piece

    def fits(self, slot: int) -> Bitboard:
        """The cells at which the piece in a slot can go."""
        return rules.fits(self.board, rules.piece_in(self.hand, slot))

    def legal_moves(self) -> list[Move]:
        """By slot, then row, then column."""
        return [
            Move(slot, *divmod(cell, SIZE))
            for slot in range(SLOTS)
            for cell in each_cell(self.fits(slot))
        ]

    def is_legal(self, move: Move) -> bool:
        on_board = 0 <= move.slot < SLOTS and 0 <= move.row < SIZE and 0 <= move.col < SIZE
        return on_board and contains(self.fits(move.slot), move.cell)

    def covered_by(self, move: Move) -> Bitboard:
        return rules.covered(self.piece(move.slot).id, move.cell)

    def lines_cleared_by(self, move: Move) -> tuple[Bitboard, int]:
        """The cells that a legal move would clear, and how many lines that is."""
        return rules.full_lines(union(self.board, self.covered_by(move)))

    def after(self, move: Move) -> "Position":
        """The position after a move and its clears. Dealing is left to `game`."""
        slot, row, col = move
        piece, cell = self.piece(slot), move.cell
        if not (0 <= row <= SIZE - piece.height and 0 <= col <= SIZE - piece.width):
            raise IllegalMoveError(f"{piece} at row {row}, column {col} sticks out of the board")
        if any_cell(intersection(self.board, rules.covered(piece.id, cell))):
            raise IllegalMoveError(f"{piece} at row {row}, column {col} overlaps a filled cell")
        board, points = rules.place(self.board, piece.id, cell)
        paint = bytearray(self.paint)
        for down, across in piece.cells:
            paint[cell + down * SIZE + across] = piece.id
        hand = rules.empty_slot(self.hand, slot)
        return Position(board, hand, self.score + points, self.round, bytes(paint))
