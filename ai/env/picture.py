"""A position as an image, for `render_mode="rgb_array"`."""

import numpy as np
from numpy.typing import NDArray

from tilegame.engine.bitboard import SIZE
from tilegame.engine.position import Position

_PIXELS = 16
_SLOT = 6
_COLOURS = np.array([(18, 18, 18), (48, 48, 48), (86, 180, 233), (230, 159, 0)], np.uint8)
_EMPTY = 1
_FILLED = 2
_IN_HAND = 3


def draw_position(position: Position) -> NDArray[np.uint8]:
    """The board above the hand. Both sides divide by 16, as video encoders like."""
    cells = np.zeros((SIZE + 8, 3 * _SLOT + 1), np.uint8)
    left = (3 * _SLOT + 1 - SIZE) // 2
    board = [[_FILLED if mark == "#" else _EMPTY for mark in row] for row in position.rows]
    cells[1 : SIZE + 1, left : left + SIZE] = board
    for slot, piece in enumerate(position.pieces):
        for row, col in piece.cells if piece else ():
            cells[SIZE + 2 + row, 1 + slot * _SLOT + col] = _IN_HAND
    tile = np.pad(np.ones((_PIXELS - 2, _PIXELS - 2), np.uint8), 1)
    return np.asarray(_COLOURS[np.kron(cells, tile)])
