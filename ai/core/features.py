"""How untidy a board is. The heuristic and the DQN's and bandit's rewards use this."""

from tilegame.engine.bitboard import (
    FIRST_COLUMN,
    HALF,
    SIZE,
    Bitboard,
    complement,
    popcount,
)
from tilegame.jit.markers import count_bits, jitable


@jitable
def _row_transitions(free: int) -> int:
    # Each run of free cells has two ends.
    return 2 * count_bits(free & ~((free << 1) & ~FIRST_COLUMN))


@jitable
def transitions(board: Bitboard) -> int:
    """The sides shared by a free cell and a filled cell or a wall."""
    top, bottom = complement(board)
    above_bottom = (bottom << SIZE) | (top >> (HALF - SIZE))
    along_columns = 2 * (count_bits(top & ~(top << SIZE)) + count_bits(bottom & ~above_bottom))
    return _row_transitions(top) + _row_transitions(bottom) + along_columns


@jitable
def board_cost(board: Bitboard) -> int:
    """Edges plus filled cells: low for a board with few cells, packed together."""
    return transitions(board) + popcount(board)
