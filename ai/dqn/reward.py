"""What a move earns in training."""

from typing import NamedTuple

from ai.core.features import transitions
from tilegame.engine.bitboard import Bitboard, popcount
from tilegame.engine.rules import size_of
from tilegame.jit.markers import jitable

_SCALE = 30
"""Brings the usual reward to about 1."""
_EDGES_A_CLEARED_CELL = 1.5


class Rewarding(NamedTuple):
    by_points: bool
    size_credit: float


@jitable
def reward(rule: Rewarding, before: Bitboard, piece: int, after: Bitboard, points: int) -> float:
    """Points say little: all places for a piece score the same, unless one clears a line.

    Tidiness tells every place apart. The credit for size all but fixes the order of the hand,
    which leaves the network to learn where a piece goes, and not also which piece.
    """
    if rule.by_points:
        return points / _SCALE
    cleared = popcount(before) + size_of(piece) - popcount(after)
    tidier = transitions(before) - transitions(after) + _EDGES_A_CLEARED_CELL * cleared
    return (tidier + rule.size_credit * size_of(piece)) / _SCALE
