"""What the network sees of an afterstate, and how afterstates are stored."""

import numpy as np
from numpy.typing import NDArray

from ai.core.observation import Integers, write_cells
from ai.core.weights import Floats
from tilegame.engine.bitboard import CELL_COUNT, SIZE
from tilegame.engine.pieces import PIECES
from tilegame.engine.rules import SLOTS, piece_in
from tilegame.engine.symmetry import transform_board, transform_piece
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable

LINE_PATTERNS = 1 << SIZE
FULL_LINE = LINE_PATTERNS - 1
"""The pattern that stands for a wall."""

# A duel's context is a count of each piece left in each hand, and then two flags.
_OWN_COUNTS = 0
_OTHER_COUNTS = len(PIECES)
_STARTED_ROUND = 2 * len(PIECES)
_LAST_ROUND = _STARTED_ROUND + 1
DUEL_CONTEXT = _LAST_ROUND + 1

Afterstates = NDArray[np.int64]
"""A row for each: the board's two words, and for a duel the rest of `write_context`'s inputs."""
AFTERSTATE_WORDS = 6


@jitable
def write_context(
    context: Floats, hand: int, other_hand: int, started: int, is_last: int, symmetry: int
) -> None:
    """For the player who has just moved. `started` and `is_last` are about the round."""
    for index in range(DUEL_CONTEXT):
        context[index] = 0
    for slot in range(SLOTS):
        own = transform_piece(symmetry, piece_in(hand, slot))
        other = transform_piece(symmetry, piece_in(other_hand, slot))
        if own:
            context[_OWN_COUNTS + own - 1] += 1
        if other:
            context[_OTHER_COUNTS + other - 1] += 1
    context[_STARTED_ROUND] = started
    context[_LAST_ROUND] = is_last


def encode(afterstates: Afterstates, symmetries: Integers, context_size: int) -> Floats:
    """The network's inputs: the cells and then the context, each row in its own symmetry."""
    inputs = np.empty((len(afterstates), CELL_COUNT + context_size), np.float32)
    _encode(afterstates, symmetries, inputs)
    return inputs


@kernel
def _encode(afterstates: Afterstates, symmetries: Integers, inputs: Floats) -> None:
    for index in range(len(afterstates)):
        top, bottom, hand, other_hand, started, is_last = afterstates[index]
        row = inputs[index]
        write_cells(row, 0, transform_board(symmetries[index], (top, bottom)))
        if len(row) > CELL_COUNT:
            write_context(row[CELL_COUNT:], hand, other_hand, started, is_last, symmetries[index])
