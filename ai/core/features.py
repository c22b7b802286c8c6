"""Hand-written measures of a board, for the heuristic and for reward shaping."""

from tilegame.engine.bitboard import (
    FIRST_COLUMN,
    HALF,
    SIZE,
    Bitboard,
    complement,
    popcount,
)
from tilegame.engine.rules import size_of
from tilegame.jit.markers import count_bits, jitable


@jitable
def _row_transitions(free: int) -> int:
    # Each run of free cells has two ends.
    return 2 * count_bits(free & ~((free << 1) & ~FIRST_COLUMN))


@jitable
def transitions(board: Bitboard) -> int:
    """Dellacherie's row and column transitions: where a free cell meets a filled one or a wall."""
    top, bottom = complement(board)
    above_bottom = (bottom << SIZE) | (top >> (HALF - SIZE))
    along_columns = 2 * (count_bits(top & ~(top << SIZE)) + count_bits(bottom & ~above_bottom))
    return _row_transitions(top) + _row_transitions(bottom) + along_columns


@jitable
def board_cost(board: Bitboard) -> int:
    """Transitions plus filled cells: low for a board with few cells, packed together."""
    return transitions(board) + popcount(board)


@jitable
def tidiness_reward(before: Bitboard, piece: int, after: Bitboard) -> float:
    """A shaped reward: fewer transitions, cells cleared, and a large piece out of the way.

    Points say little, since all places for a piece score the same unless one clears a line.
    """
    cleared = popcount(before) + size_of(piece) - popcount(after)
    return (transitions(before) - transitions(after) + 1.5 * cleared + 5.5 * size_of(piece)) / 30
