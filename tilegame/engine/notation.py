"""How advice names cells, lines and moves: rows are A to J, and columns 1 to 10."""

from collections.abc import Sequence

from tilegame.engine.bitboard import FIRST_ROW, SIZE, Bitboard, column_bits, lsb, row_bits
from tilegame.engine.position import Move, Position

ROW_NAMES = "ABCDEFGHIJ"


def cell_name(cell: int) -> str:
    return f"{ROW_NAMES[cell // SIZE]}{cell % SIZE + 1}"


def describe(position: Position, move: Move) -> str:
    """A move is named by the first cell that the piece covers."""
    return f"{position.piece(move.slot).plain_name} at {cell_name(lsb(position.covered_by(move)))}"


def line_names(cells: Bitboard) -> list[str]:
    """The rows and columns that lie wholly among the cells."""
    rows = [f"row {ROW_NAMES[n]}" for n in range(SIZE) if row_bits(cells, n) == FIRST_ROW]
    return rows + [f"column {n + 1}" for n in range(SIZE) if column_bits(cells, n) == FIRST_ROW]


def in_words(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
