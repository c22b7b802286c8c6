"""Boards as people type them."""

from tilegame.engine.bitboard import FIRST_ROW, SIZE, Bitboard, cells_from, column_bits, row_bits
from tilegame.errors import TilegameError

MAX_BYTES = 65_536
_FILLED, _EMPTY = "#x1", ".-0"
_SEPARATORS = ",;|\"'`"


def parse_board(content: bytes) -> Bitboard:
    """Ten rows of ten cells, after any title. Separators and blank lines do not count."""
    lines = content.decode("utf-8-sig", errors="replace").splitlines()
    rows = [(number, marks) for number, line in enumerate(lines, 1) if (marks := _marks(line))]
    title_lines = next((n for n, (_, marks) in enumerate(rows) if not _is_title(marks)), 0)
    if len(rows) == SIZE and set(rows[0][1]) <= set(_FILLED + _EMPTY):
        title_lines = 0  # a short first row
    titles, rows = rows[:title_lines], rows[title_lines:]
    for row, (number, marks) in enumerate(rows):
        _check_row(marks, f"row {row} (line {number})")
    if len(rows) > SIZE:
        raise TilegameError(
            f"the board has {len(rows)} rows, not {SIZE}: row {SIZE} (line {rows[SIZE][0]}) "
            "is one too many"
        )
    if len(rows) < SIZE:
        note = f" (line {titles[-1][0]} was taken as a title)" if titles else ""
        raise TilegameError(
            f"the board has {len(rows)} rows, not {SIZE}: row {len(rows)} is missing{note}"
        )
    marks = "".join(marks for _, marks in rows)
    board = cells_from(cell for cell, mark in enumerate(marks) if mark in _FILLED)
    check_no_full_line(board)
    return board


def check_no_full_line(board: Bitboard) -> None:
    for kind, bits in (("row", row_bits), ("column", column_bits)):
        for line in range(SIZE):
            if bits(board, line) == FIRST_ROW:
                raise TilegameError(f"{kind} {line} is already full, so it would have been cleared")


def _marks(line: str) -> str:
    return "".join(mark for mark in line.lower() if not (mark.isspace() or mark in _SEPARATORS))


def _is_title(marks: str) -> bool:
    """Words, or something short such as `1010`. A row with one slip in it is still a row."""
    cells = sum(mark in _FILLED + _EMPTY for mark in marks)
    return len(marks) - cells > 1 or cells <= SIZE // 2


def _check_row(marks: str, where: str) -> None:
    for mark in marks:
        if mark not in _FILLED + _EMPTY:
            raise TilegameError(
                f"{where} has {mark!r}: use #, x or 1 for a filled cell, and ., - or 0 for an "
                "empty one"
            )
    if len(marks) != SIZE:
        raise TilegameError(f"{where} has {len(marks)} cells, not {SIZE}")
