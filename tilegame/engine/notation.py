"""How cells, lines, moves and rounds are named. Rows are A to J, and columns 1 to 10."""

from collections import Counter
from collections.abc import Sequence

from tilegame.engine.bitboard import (
    CELL_COUNT,
    SIZE,
    Bitboard,
    any_cell,
    cells_from,
    intersection,
    lsb,
)
from tilegame.engine.position import Move, Position, pieces_of

ROW_NAMES = "ABCDEFGHIJ"
LINES = {
    **{f"row {ROW_NAMES[n]}": cells_from(range(n * SIZE, (n + 1) * SIZE)) for n in range(SIZE)},
    **{f"column {n + 1}": cells_from(range(n, CELL_COUNT, SIZE)) for n in range(SIZE)},
}


def cell_name(cell: int) -> str:
    return f"{ROW_NAMES[cell // SIZE]}{cell % SIZE + 1}"


def describe(position: Position, move: Move) -> str:
    """A move is named by the first cell that the piece covers."""
    return f"{position.piece(move.slot).plain_name} at {cell_name(lsb(position.covered_by(move)))}"


def round_name(number: int, last_round: int | None = None) -> str:
    if last_round is None:
        return f"Round {number:,}"
    if number == last_round:
        return "Last round"
    return f"Round {number:,} of {last_round:,}"


def lines_in(cells: Bitboard) -> dict[str, Bitboard]:
    """The rows and columns that lie wholly among the cells, by name."""
    return {name: line for name, line in LINES.items() if intersection(cells, line) == line}


def line_names(cells: Bitboard) -> list[str]:
    return list(lines_in(cells)) if any_cell(cells) else []


def in_words(items: Sequence[str]) -> str:
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def hand_in_words(hand: int) -> str:
    counts = Counter(piece.plain_name for piece in pieces_of(hand) if piece)
    forms = {1: "{}", 2: "two {}s", 3: "three {}s"}
    return in_words([forms[count].format(name) for name, count in counts.items()])
