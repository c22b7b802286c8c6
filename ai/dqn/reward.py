"""What a move earns in training."""

from ai.tidiness import edges
from tilegame.engine.bitboard import Cells, count
from tilegame.engine.jitable import jitable
from tilegame.engine.rules import size_of

_SCALE = 30
"""Brings rewards to about ±1."""


@jitable
def _clutter(board: Cells) -> float:
    return edges(board) + 1.5 * count(board)


@jitable
def reward(before: Cells, piece: int, after: Cells, points: int, by_points: bool) -> float:
    """Points say little: all places for a piece score the same, unless one clears a line.

    Tidiness tells every place apart. The credit for size makes large pieces go first.
    """
    if by_points:
        return points / _SCALE
    return (_clutter(before) - _clutter(after) + 3 * size_of(piece)) / _SCALE
