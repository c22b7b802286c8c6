"""Sets of board cells as bits.

A set is two words of 50 bits: rows 0-4, then rows 5-9. Cell `row * 10 + col` is the bit of that
number, counting on from the first word into the second.
"""

from collections.abc import Iterable, Iterator

from tilegame.jit.markers import count_bits, jitable, lowest_bit, wrapping_product

Bitboard = tuple[int, int]

SIZE = 10
CELL_COUNT = SIZE * SIZE
HALF = CELL_COUNT // 2
WORD = (1 << HALF) - 1
FIRST_ROW = (1 << SIZE) - 1
FIRST_COLUMN = WORD // FIRST_ROW
LAST_COLUMN = FIRST_COLUMN << (SIZE - 1)
NO_CELLS: Bitboard = (0, 0)
_MARKS = str.maketrans("01", ".#")


@jitable
def union(first: Bitboard, second: Bitboard) -> Bitboard:
    return first[0] | second[0], first[1] | second[1]


@jitable
def intersection(first: Bitboard, second: Bitboard) -> Bitboard:
    return first[0] & second[0], first[1] & second[1]


@jitable
def without(cells: Bitboard, removed: Bitboard) -> Bitboard:
    return cells[0] & ~removed[0], cells[1] & ~removed[1]


@jitable
def complement(cells: Bitboard) -> Bitboard:
    return cells[0] ^ WORD, cells[1] ^ WORD


@jitable
def any_cell(cells: Bitboard) -> bool:
    return (cells[0] | cells[1]) != 0


@jitable
def popcount(cells: Bitboard) -> int:
    return count_bits(cells[0]) + count_bits(cells[1])


@jitable
def contains(cells: Bitboard, cell: int) -> bool:
    word = cells[0] >> cell if cell < HALF else cells[1] >> (cell - HALF)
    return word & 1 == 1


@jitable
def shift_back(cells: Bitboard, steps: int) -> Bitboard:
    """Each cell's number lowered by 0 to 49 steps."""
    return (cells[0] >> steps) | ((cells[1] << (HALF - steps)) & WORD), cells[1] >> steps


@jitable
def shift_on(word: int, steps: int) -> Bitboard:
    """The cells of a first word, each one's number raised by 0 to 99 steps."""
    if steps < HALF:
        return (word << steps) & WORD, word >> (HALF - steps)
    return 0, (word << (steps - HALF)) & WORD


@jitable
def lsb(cells: Bitboard) -> int:
    return lowest_bit(cells[0]) if cells[0] else HALF + lowest_bit(cells[1])


@jitable
def clear_lsb(cells: Bitboard) -> Bitboard:
    """The set less its first cell. With `lsb`, this is how a kernel loops over a set."""
    top, bottom = cells
    return top & (top - 1), (bottom if top else bottom & (bottom - 1))


@jitable
def nth_cell(cells: Bitboard, n: int) -> int:
    """The cell with n others before it, by a binary search that has no branch to mispredict."""
    in_top = count_bits(cells[0])
    beyond = n >= in_top
    word = cells[1] if beyond else cells[0]
    skipped = in_top if beyond else 0
    bit = 0
    for halving in range(6):
        step = 32 >> halving
        below = count_bits(word & ((1 << (bit + step)) - 1))
        bit += step if skipped + below <= n else 0
    return HALF + bit if beyond else bit


@jitable
def row_bits(cells: Bitboard, row: int) -> int:
    word = cells[0] >> (SIZE * row) if row < SIZE // 2 else cells[1] >> (SIZE * row - HALF)
    return word & FIRST_ROW


@jitable
def column_bits(cells: Bitboard, col: int) -> int:
    """Bit r is the column's cell in row r. One multiplication gathers all ten."""
    spread = ((cells[0] >> col) & FIRST_COLUMN) | (((cells[1] >> col) & FIRST_COLUMN) << 5)
    return (wrapping_product(spread, 0x1008040201) >> 36) & FIRST_ROW


def neighbours(cells: Bitboard) -> Bitboard:
    """Every cell that shares a side with one of these."""
    bits = _as_one_number(cells)
    not_leftmost = bits & ~_as_one_number((FIRST_COLUMN, FIRST_COLUMN))
    not_rightmost = bits & ~_as_one_number((LAST_COLUMN, LAST_COLUMN))
    near = (bits << SIZE) | (bits >> SIZE) | (not_rightmost << 1) | (not_leftmost >> 1)
    return near & WORD, (near >> HALF) & WORD


def _as_one_number(cells: Bitboard) -> int:
    return cells[0] | (cells[1] << HALF)


def cells_from(numbers: Iterable[int]) -> Bitboard:
    bits = sum(1 << number for number in set(numbers))
    return bits & WORD, bits >> HALF


def each_cell(cells: Bitboard) -> Iterator[int]:
    bits = cells[0] | cells[1] << HALF
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def board_from_rows(rows: Iterable[str]) -> Bitboard:
    return cells_from(cell for cell, mark in enumerate("".join(rows)) if mark == "#")


def rows_of(board: Bitboard) -> list[str]:
    """Ten strings: `#` filled, `.` empty."""
    last_cell_first = f"{_as_one_number(board):0{CELL_COUNT}b}"
    marks = last_cell_first[::-1].translate(_MARKS)
    return [marks[start : start + SIZE] for start in range(0, CELL_COUNT, SIZE)]
