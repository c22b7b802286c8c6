"""Where a piece fits, what it clears and what it scores.

Everything here is a plain integer, so that kernels can use it. A piece is its id. A hand is three
ids packed into one number, 0 when empty. An action is `slot * 100 + cell`, where the cell is the
top-left corner of the piece's bounding box.
"""

from tilegame.engine.bitboard import (
    CELL_COUNT,
    FIRST_COLUMN,
    FIRST_ROW,
    LAST_COLUMN,
    SIZE,
    Bitboard,
    any_cell,
    cells_from,
    complement,
    each_cell,
    intersection,
    shift_back,
    shift_on,
    union,
    without,
)
from tilegame.engine.pieces import BY_ID, PIECE_IDS, PIECES, Piece
from tilegame.jit.markers import count_bits, jitable, table

SLOTS = 3
ACTIONS = SLOTS * CELL_COUNT

_SLOT_BITS = PIECE_IDS.bit_length()
_SLOT_MASK = (1 << _SLOT_BITS) - 1
_MOST_CELLS = max(piece.size for piece in PIECES)


def _offsets(piece: Piece | None) -> list[int]:
    return [row * SIZE + col for row, col in piece.cells] if piece else [0]


def _corners_on_board(piece: Piece | None) -> Bitboard:
    if piece is None:
        return 0, 0
    rows = range(SIZE - piece.height + 1)
    cols = range(SIZE - piece.width + 1)
    return cells_from(row * SIZE + col for row in rows for col in cols)


size_of = table(piece.size if piece else 0 for piece in BY_ID)
_shape = table(sum(1 << offset for offset in _offsets(piece)) for piece in BY_ID)
_on_board = table(word for piece in BY_ID for word in _corners_on_board(piece))
# Repeated up to one length for all pieces, which keeps `fits` free of branches.
_offset = table(step for piece in BY_ID for step in (_offsets(piece) * _MOST_CELLS)[:_MOST_CELLS])


@jitable
def pack_hand(first: int, second: int, third: int) -> int:
    return first | (second << _SLOT_BITS) | (third << (2 * _SLOT_BITS))


@jitable
def piece_in(hand: int, slot: int) -> int:
    return (hand >> (_SLOT_BITS * slot)) & _SLOT_MASK


@jitable
def pieces_left(hand: int) -> int:
    return (piece_in(hand, 0) > 0) + (piece_in(hand, 1) > 0) + (piece_in(hand, 2) > 0)


@jitable
def fill_slot(hand: int, slot: int, piece: int) -> int:
    return hand | (piece << (_SLOT_BITS * slot))


@jitable
def empty_slot(hand: int, slot: int) -> int:
    return hand & ~(_SLOT_MASK << (_SLOT_BITS * slot))


@jitable
def repeats_earlier_slot(hand: int, slot: int) -> bool:
    """Whether an earlier slot holds the same piece, so that a search can skip this one."""
    piece = piece_in(hand, slot)
    return (slot > 0 and piece == piece_in(hand, 0)) or (slot > 1 and piece == piece_in(hand, 1))


@jitable
def fits(board: Bitboard, piece: int) -> Bitboard:
    """Every cell at which the piece can go, all found at once."""
    free = complement(board)
    corners = _on_board(2 * piece), _on_board(2 * piece + 1)
    for index in range(_MOST_CELLS):
        corners = intersection(corners, shift_back(free, _offset(piece * _MOST_CELLS + index)))
    return corners


@jitable
def can_move(board: Bitboard, hand: int) -> bool:
    for slot in range(SLOTS):
        piece = piece_in(hand, slot)
        if piece and any_cell(fits(board, piece)):
            return True
    return False


def can_place_all(board: Bitboard, hand: int) -> bool:
    """Whether some order places the whole hand."""
    if not hand:
        return True
    for slot in range(SLOTS):
        if repeats_earlier_slot(hand, slot):
            continue
        piece = piece_in(hand, slot)
        for cell in each_cell(fits(board, piece)):
            after, _ = place(board, piece, cell)
            if can_place_all(after, empty_slot(hand, slot)):
                return True
    return False


@jitable
def covered(piece: int, cell: int) -> Bitboard:
    """The cells under a piece that lies on the board with its corner at `cell`."""
    return shift_on(_shape(piece), cell)


@jitable
def _full_line_starts(board: Bitboard) -> tuple[int, int, int]:
    """The first cell of each full row in the top half, in the bottom half, and of each column."""
    top, bottom = board
    both = top & bottom
    # Adding 1 to a row's first nine bits carries into its tenth only if all nine are set.
    top_ends = ((top & ~LAST_COLUMN) + FIRST_COLUMN) & top & LAST_COLUMN
    bottom_ends = ((bottom & ~LAST_COLUMN) + FIRST_COLUMN) & bottom & LAST_COLUMN
    columns = both & (both >> 10) & (both >> 20) & (both >> 30) & (both >> 40)
    return top_ends >> (SIZE - 1), bottom_ends >> (SIZE - 1), columns


@jitable
def full_lines(board: Bitboard) -> tuple[Bitboard, int]:
    """The cells of all full rows and columns, and how many lines that is."""
    top_rows, bottom_rows, columns = _full_line_starts(board)
    stripes = columns * FIRST_COLUMN
    cells = top_rows * FIRST_ROW | stripes, bottom_rows * FIRST_ROW | stripes
    return cells, count_bits(top_rows | (bottom_rows << 1)) + count_bits(columns)


@jitable
def line_bonus(lines: int) -> int:
    return 5 * lines * (lines + 1)


@jitable
def clear_lines(board: Bitboard) -> tuple[Bitboard, int]:
    """The board without its full lines, and the bonus for them."""
    top_rows, bottom_rows, columns = _full_line_starts(board)
    if not (top_rows | bottom_rows | columns):
        return board, 0
    cleared, lines = full_lines(board)
    return without(board, cleared), line_bonus(lines)


@jitable
def place(board: Bitboard, piece: int, cell: int) -> tuple[Bitboard, int]:
    """The board after a piece that fits is placed and full lines clear, and the points scored."""
    after, bonus = clear_lines(union(board, covered(piece, cell)))
    return after, size_of(piece) + bonus


@jitable
def apply_action(board: Bitboard, hand: int, action: int) -> tuple[Bitboard, int, int]:
    """The board, the rest of the hand and the points after a legal action."""
    slot = action // CELL_COUNT
    after, points = place(board, piece_in(hand, slot), action - slot * CELL_COUNT)
    return after, empty_slot(hand, slot), points
