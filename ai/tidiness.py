"""How untidy a board is. The heuristic and the DQN's and bandit's rewards use this."""

from tilegame.engine.bitboard import (
    FIRST_COLUMN,
    HALF,
    SIZE,
    Cells,
    complement,
    count,
)
from tilegame.engine.jitable import count_bits, jitable


@jitable
def _edges_along_rows(free: int) -> int:
    # Each run of free cells has two ends.
    return 2 * count_bits(free & ~((free << 1) & ~FIRST_COLUMN))


@jitable
def edges(board: Cells) -> int:
    """The sides shared by a free cell and a filled cell or a wall."""
    top, bottom = complement(board)
    above_bottom = (bottom << SIZE) | (top >> (HALF - SIZE))
    along_columns = 2 * (count_bits(top & ~(top << SIZE)) + count_bits(bottom & ~above_bottom))
    return _edges_along_rows(top) + _edges_along_rows(bottom) + along_columns


@jitable
def mess(board: Cells) -> int:
    """Edges plus filled cells: low for a board with few cells, packed together."""
    return edges(board) + count(board)
