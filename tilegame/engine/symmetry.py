"""The board's eight symmetries. The rules and both deals look the same under each of them.

A symmetry is a number from 0 to 7. Its bits say: swap rows with columns; then flip top to bottom;
then flip left to right.
"""

from tilegame.engine.bitboard import (
    CELL_COUNT,
    SIZE,
    Bitboard,
    any_cell,
    clear_lsb,
    lsb,
    shift_on,
    union,
)
from tilegame.engine.pieces import BY_ID, PIECE_IDS, PIECES, Piece
from tilegame.jit.markers import jitable, table

SYMMETRIES = 8
_SWAP = 1
_FLIP_ROWS = 2
_FLIP_COLUMNS = 4


@jitable
def transform_vector(symmetry: int, down: int, across: int) -> tuple[int, int]:
    if symmetry & _SWAP:
        down, across = across, down
    if symmetry & _FLIP_ROWS:
        down = -down
    if symmetry & _FLIP_COLUMNS:
        across = -across
    return down, across


def _transform_point(symmetry: int, row: int, col: int) -> tuple[int, int]:
    down, across = transform_vector(symmetry, 2 * row - (SIZE - 1), 2 * col - (SIZE - 1))
    return (down + SIZE - 1) // 2, (across + SIZE - 1) // 2


def _transform_shape(symmetry: int, piece: Piece | None) -> int:
    if piece is None:
        return 0
    points = [_transform_point(symmetry, row, col) for row, col in piece.cells]
    top = min(row for row, _ in points)
    left = min(col for _, col in points)
    shape = tuple(sorted((row - top, col - left) for row, col in points))
    return next(other.id for other in PIECES if other.cells == shape)


_cell_image = table(
    row * SIZE + col
    for symmetry in range(SYMMETRIES)
    for row, col in (_transform_point(symmetry, *divmod(cell, SIZE)) for cell in range(CELL_COUNT))
)
_piece_image = table(_transform_shape(turn, piece) for turn in range(SYMMETRIES) for piece in BY_ID)
_far_corner = table((piece.height - 1) * SIZE + piece.width - 1 if piece else 0 for piece in BY_ID)


@jitable
def inverse(symmetry: int) -> int:
    """The symmetry that undoes this one. Only the two quarter turns do not undo themselves."""
    quarter_turn = symmetry == _SWAP | _FLIP_ROWS or symmetry == _SWAP | _FLIP_COLUMNS
    return symmetry ^ (_FLIP_ROWS | _FLIP_COLUMNS) if quarter_turn else symmetry


@jitable
def transform_piece(symmetry: int, piece: int) -> int:
    return _piece_image(symmetry * PIECE_IDS + piece)


@jitable
def transform_board(symmetry: int, board: Bitboard) -> Bitboard:
    turned = (0, 0)
    while any_cell(board):
        turned = union(turned, shift_on(1, _cell_image(symmetry * CELL_COUNT + lsb(board))))
        board = clear_lsb(board)
    return turned


@jitable
def transform_corner(symmetry: int, piece: int, cell: int) -> int:
    """Where a piece's top-left corner lies once the piece at `cell` has turned with the board."""
    near = _cell_image(symmetry * CELL_COUNT + cell)
    far = _cell_image(symmetry * CELL_COUNT + cell + _far_corner(piece))
    return min(near // SIZE, far // SIZE) * SIZE + min(near % SIZE, far % SIZE)
