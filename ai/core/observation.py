"""A position as the 109 numbers that a network takes, and its legal moves as 300 flags."""

import numpy as np
from numpy.typing import NDArray

from tilegame.engine.bitboard import CELL_COUNT, HALF, Bitboard
from tilegame.engine.pieces import PIECES, Piece
from tilegame.engine.rules import SLOTS
from tilegame.jit.markers import jitable

NUMBERS_A_PIECE = 3
INPUTS = CELL_COUNT + SLOTS * NUMBERS_A_PIECE


def _piece_code(piece: Piece) -> tuple[float, float, float]:
    """Height, width, and which of the pieces with that bounding box it is."""
    same_box = [p for p in PIECES if (p.height, p.width) == (piece.height, piece.width)]
    return piece.height / 5, piece.width / 5, (same_box.index(piece) + 1) / len(same_box)


PIECE_CODES = np.array([(0, 0, 0), *map(_piece_code, PIECES)], dtype=np.float32)
"""By piece id. The empty slot is three zeros."""


@jitable
def write_cells(out: NDArray[np.generic], start: int, cells: Bitboard) -> None:
    """Write a set of cells as a hundred ones and zeros."""
    top, bottom = out[start : start + HALF], out[start + HALF : start + CELL_COUNT]
    for bit in range(HALF):
        top[bit] = (cells[0] >> bit) & 1
    for bit in range(HALF):
        bottom[bit] = (cells[1] >> bit) & 1
