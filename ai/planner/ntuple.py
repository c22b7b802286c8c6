"""The n-tuple network: a board's value is the sum of 88 look-ups in one learned table.

The features are the contents of each 3×3 window, row and column, how many places there are for
each of the three most awkward pieces, and how many cells are filled.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.core.weights import Floats, Weights, check_arrays, load_weights, shipped_model
from tilegame.engine.bitboard import CELL_COUNT, SIZE, Bitboard, column_bits, popcount, row_bits
from tilegame.engine.pieces import piece_named
from tilegame.engine.rules import fits
from tilegame.engine.symmetry import SYMMETRIES, transform_board
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable, table

KIND = "planner model"
STORED_NAMES = "risk", "promise"
"""What a model file calls the two tables of an `NTupleNetwork`."""

_SQUARE3, _H5, _V5 = (piece_named(name).id for name in ("square3", "h5", "v5"))
_WINDOWS_ACROSS = SIZE - 2
_WINDOW_STATES = 1 << 9
_LINE_STATES = 1 << SIZE
_COUNT_STATES = CELL_COUNT + 1

# Where each kind of feature starts in the table.
_ROWS = _WINDOWS_ACROSS**2 * _WINDOW_STATES
_COLUMNS = _ROWS + SIZE * _LINE_STATES
_COUNTS = _COLUMNS + SIZE * _LINE_STATES
TABLE_SIZE = _COUNTS + 4 * _COUNT_STATES

# A row with two gaps after each bit. Three such rows interleave into a band in which every
# window is nine bits in a run.
_spread = table(
    sum((row >> col & 1) << (3 * col) for col in range(SIZE)) for row in range(_LINE_STATES)
)


class NTupleNetwork(NamedTuple):
    risk: Floats
    """The log of the chance that a player who gets one piece at a time soon loses."""
    bonus_value: Floats
    """The line bonus that the next rounds should bring, above or below the usual."""


@jitable
def _entry(weights: Floats, index: int, change: float) -> np.float32:
    if change:
        weights[np.uint64(index)] += change
    return weights[np.uint64(index)]  # type: ignore[no-any-return]  # unsigned: no wrap check


@jitable
def _band(weights: Floats, board: Bitboard, top: int, change: float) -> np.float32:
    band = _spread(row_bits(board, top))
    band |= _spread(row_bits(board, top + 1)) << 1 | _spread(row_bits(board, top + 2)) << 2
    total = np.float32(0)
    for left in range(_WINDOWS_ACROSS):
        start = (top * _WINDOWS_ACROSS + left) * _WINDOW_STATES
        total += _entry(weights, start + ((band >> (3 * left)) & (_WINDOW_STATES - 1)), change)
    return total


@jitable
def _sum_features(weights: Floats, board: Bitboard, change: float) -> float:
    """Add `change` to each of the board's entries, and sum them."""
    windows = rows = columns = np.float32(0)  # apart, so that the processor adds them in parallel
    for top in range(_WINDOWS_ACROSS):
        windows += _band(weights, board, top, change)
    for line in range(SIZE):
        rows += _entry(weights, _ROWS + line * _LINE_STATES + row_bits(board, line), change)
        start = _COLUMNS + line * _LINE_STATES
        columns += _entry(weights, start + column_bits(board, line), change)
    counts = (
        _entry(weights, _COUNTS + popcount(board), change)
        + _entry(weights, _COUNTS + _COUNT_STATES + popcount(fits(board, _SQUARE3)), change)
        + _entry(weights, _COUNTS + 2 * _COUNT_STATES + popcount(fits(board, _H5)), change)
        + _entry(weights, _COUNTS + 3 * _COUNT_STATES + popcount(fits(board, _V5)), change)
    )
    return float(windows + rows + columns + counts)


@jitable
def value(weights: Floats, board: Bitboard) -> float:
    return _sum_features(weights, board, 0.0)


@kernel
def look_up(weights: Floats, board: Bitboard) -> float:
    """`value`, compiled for Python to call."""
    return value(weights, board)


@jitable
def learn(weights: Floats, board: Bitboard, target: float, rate: float) -> float:
    """One gradient step for the board and its seven mirror images. Returns the error before it."""
    error = target - value(weights, board)
    for symmetry in range(SYMMETRIES):
        _sum_features(weights, transform_board(symmetry, board), rate * error)
    return error


@kernel
def learn_boards(weights: Floats, boards: NDArray[np.int64], targets: Floats, rate: float) -> float:
    """`learn` from each board in turn. Returns the mean squared error."""
    total = 0.0
    for row in range(len(boards)):
        total += learn(weights, (boards[row, 0], boards[row, 1]), targets[row], rate) ** 2
    return total / len(boards)


def load_model(path: Path) -> Weights:
    model = load_weights(path, KIND)
    check_arrays(path, model.arrays, dict.fromkeys(STORED_NAMES, (TABLE_SIZE,)))
    return model


def network_of(model: Weights) -> NTupleNetwork:
    return NTupleNetwork(*(model.arrays[name].copy() for name in STORED_NAMES))


def shipped_network() -> NTupleNetwork:
    return network_of(load_model(shipped_model("planner")))
