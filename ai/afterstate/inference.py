"""The forward pass of `network`, as a kernel. A test holds the two to the same values.

A move changes few cells, so the first layer is worked out once for the board before the move, and
then corrected for each afterstate. Chess engines call such a network efficiently updatable (NNUE).
"""

from typing import NamedTuple

import numpy as np

from ai.afterstate.inputs import FULL_LINE, LINE_PATTERNS
from ai.core.observation import USUAL_FILL
from ai.core.weights import Floats, Weights, aligned
from tilegame.engine.bitboard import (
    CELL_COUNT,
    SIZE,
    Bitboard,
    any_cell,
    clear_lsb,
    column_bits,
    lsb,
    row_bits,
    without,
)
from tilegame.jit.compiler import vector_kernel
from tilegame.jit.markers import jitable

_ZERO = np.float32(0)
_AT_ONCE = 4
"""Units of the second layer that share each load of their inputs."""


class Network(NamedTuple):
    """A solo network has no context and no line filters, so those arrays are empty."""

    cell_weights: Floats
    """A row of the first layer's weights for each cell."""
    line_filters: Floats
    """What each filter gives for each of a line's 1,024 patterns."""
    pair_filters: Floats
    """The same, for the union of a line and its neighbour."""
    biases: Floats
    """Of the first layer, of the filters for rows and for columns, and of the second layer."""
    context_weights: Floats
    """For each number of the context, what it adds to `biases`."""
    second_weights: Floats
    last_weights: Floats
    last_bias: np.float32
    # The rest is scratch space.
    context: Floats
    sums: Floats
    """`biases`, with the context and the board before the move added in."""
    units: Floats
    """The second layer's inputs."""


def compiled_network(model: Weights) -> Network:
    arrays = model.arrays
    first_weights = arrays["first.weight"]
    context_size = first_weights.shape[1] - CELL_COUNT
    cell_weights = first_weights[:, :CELL_COUNT].T
    first_biases = arrays["first.bias"] - USUAL_FILL * cell_weights.sum(axis=0)

    lines = arrays.get("lines.weight", np.zeros((LINE_PATTERNS, 0), np.float32))
    line_biases = arrays.get("line_biases.bias", np.zeros(0, np.float32))
    line_context = arrays.get("line_biases.weight", np.zeros((0, context_size), np.float32))

    units = len(first_weights) + lines.shape[1]
    second_weights = _padded(arrays["second.weight"])
    biases = np.concatenate([first_biases, line_biases, _padded(arrays["second.bias"])])
    context_weights = [first_weights[:, CELL_COUNT:], line_context, second_weights[:, units:]]
    return Network(
        cell_weights=aligned(cell_weights),
        line_filters=aligned(lines),
        pair_filters=aligned(arrays.get("pairs.weight", lines)),
        biases=aligned(biases),
        context_weights=aligned(np.concatenate(context_weights).T),
        second_weights=aligned(second_weights[:, :units]),
        last_weights=_padded(arrays["last.weight"][0]),
        last_bias=arrays["last.bias"][0],
        context=np.zeros(context_size, np.float32),
        sums=aligned(np.zeros_like(biases)),
        units=aligned(np.zeros(units, np.float32)),
    )


def _padded(rows: Floats) -> Floats:
    """With rows of zeros, up to a multiple of `_AT_ONCE`."""
    zeros = np.zeros((-len(rows) % _AT_ONCE, *rows.shape[1:]), np.float32)
    return np.concatenate([rows, zeros])


@jitable
def _add_cells(net: Network, sums: Floats, cells: Bitboard, sign: np.float32) -> None:
    while any_cell(cells):
        weights = net.cell_weights[lsb(cells)]
        cells = clear_lsb(cells)
        for unit in range(len(weights)):
            sums[unit] += sign * weights[unit]


@vector_kernel
def set_board(net: Network, board: Bitboard) -> None:
    """Get ready to rate the afterstates of this board, in the present `net.context`."""
    sums = net.sums
    for unit in range(len(sums)):
        sums[unit] = net.biases[unit]
    for index in range(len(net.context)):
        if net.context[index]:
            for unit in range(len(sums)):
                sums[unit] += net.context[index] * net.context_weights[index, unit]
    _add_cells(net, sums, board, np.float32(1))


@jitable
def _first_layer(net: Network, board: Bitboard, after: Bitboard) -> None:
    units = net.units
    count = net.cell_weights.shape[1]
    for unit in range(count):
        units[unit] = net.sums[unit]
    _add_cells(net, units, without(after, board), np.float32(1))
    _add_cells(net, units, without(board, after), np.float32(-1))
    for unit in range(count):
        active = max(units[unit], _ZERO)
        units[unit] = active * active


@jitable
def _line_filters(net: Network, after: Bitboard) -> None:
    start = net.cell_weights.shape[1]
    count = net.line_filters.shape[1]
    totals = net.units[start:]
    row_biases = net.sums[start:]
    column_biases = net.sums[start + count :]
    for unit in range(count):
        totals[unit] = 0
    above = left = net.pair_filters[FULL_LINE]
    for line in range(SIZE):
        row_cells, column_cells = _row_and_column(after, line)
        next_row_cells, next_column_cells = _row_and_column(after, line + 1)
        row = net.line_filters[row_cells]
        column = net.line_filters[column_cells]
        below = net.pair_filters[row_cells | next_row_cells]
        right = net.pair_filters[column_cells | next_column_cells]
        for unit in range(count):
            of_row = row[unit] + above[unit] + below[unit] + row_biases[unit]
            of_column = column[unit] + left[unit] + right[unit] + column_biases[unit]
            totals[unit] += max(of_row, _ZERO) + max(of_column, _ZERO)
        above = below
        left = right


@jitable
def _row_and_column(board: Bitboard, line: int) -> tuple[int, int]:
    if line == SIZE:
        return FULL_LINE, FULL_LINE
    return row_bits(board, line), column_bits(board, line)


@vector_kernel
def rate(net: Network, board: Bitboard, after: Bitboard) -> float:
    """The network's output for an afterstate of the board that `set_board` was given."""
    _first_layer(net, board, after)
    if net.line_filters.shape[1]:
        _line_filters(net, after)
    units = net.units
    weights = net.second_weights
    biases = net.sums[len(net.sums) - len(weights) :]
    output = net.last_bias
    for first in range(0, len(weights), _AT_ONCE):
        a = b = c = d = _ZERO
        for unit in range(len(units)):
            a += weights[first, unit] * units[unit]
            b += weights[first + 1, unit] * units[unit]
            c += weights[first + 2, unit] * units[unit]
            d += weights[first + 3, unit] * units[unit]
        for offset, total in enumerate((a, b, c, d)):
            output += net.last_weights[first + offset] * max(total + biases[first + offset], _ZERO)
    return float(output)
