"""A trained network's forward pass, as a kernel.

It is written out by hand because much of its work can be skipped: most cells are empty, and some
slots hold no piece. It also adds in a fixed order, so a game does not depend on how many others
are played beside it.
"""

import math
from typing import NamedTuple

import numpy as np

from ai.core.observation import INPUTS, NUMBERS_A_PIECE, Integers, write_cells
from ai.core.weights import Floats, Weights
from ai.dqn.canonical import Canonicalisation
from ai.dqn.model import layers_of, view_of
from tilegame.engine.bitboard import CELL_COUNT, Bitboard
from tilegame.engine.rules import SLOTS, piece_in
from tilegame.jit.markers import jitable


class Network(NamedTuple):
    canonical: Canonicalisation
    silu: bool
    piece_codes: Floats
    sizes: Integers
    parameters: Floats
    """Layer after layer: the biases, and then a row of weights for each input."""
    units: Floats
    """Scratch space: a row for the inputs, and one for each layer's outputs."""
    active: Integers
    """Scratch space: the inputs of a layer that are not 0."""


def compiled_network(model: Weights) -> Network:
    layers = layers_of(model)
    sizes = np.array([INPUTS, *(len(biases) for _, biases in layers)], np.int64)
    return Network(
        view_of(model),
        model.metadata["activation"] == "silu",
        model.arrays["piece_codes"].copy(),
        sizes,
        np.concatenate([np.vstack([biases, weights.T]).ravel() for weights, biases in layers]),
        np.zeros((len(sizes), sizes.max()), np.float32),
        np.zeros(sizes.max(), np.int64),
    )


@jitable
def _list_active(net: Network, layer: int) -> int:
    """Put the layer's inputs that are not 0 in `active`, and return how many there are."""
    count = 0
    for index in range(net.sizes[layer]):
        net.active[count] = index
        count += net.units[layer, index] != 0  # an `if` here would often be mispredicted
    return count


@jitable
def _linear(net: Network, layer: int, start: int, needed: int) -> None:
    """The first `needed` outputs of the layer whose parameters begin at `start`."""
    inputs = net.units[layer]
    out = net.units[layer + 1]
    width = net.sizes[layer + 1]
    biases = net.parameters[start:]
    weights = net.parameters[start + width :]
    for unit in range(needed):
        out[unit] = biases[unit]

    count = _list_active(net, layer)
    in_fours = count - count % 4
    for first in range(0, in_fours, 4):
        _add_four_inputs(out, needed, inputs, weights, width, net.active[first:])
    for index in net.active[in_fours:count]:
        row = weights[index * width :]
        signal = inputs[index]
        for unit in range(needed):
            out[unit] += signal * row[unit]


@jitable
def _add_four_inputs(
    out: Floats, needed: int, inputs: Floats, weights: Floats, width: int, indices: Integers
) -> None:
    """Four at a time saves three in four of the loads and stores of `out`."""
    row0 = weights[indices[0] * width :]
    row1 = weights[indices[1] * width :]
    row2 = weights[indices[2] * width :]
    row3 = weights[indices[3] * width :]
    x0 = inputs[indices[0]]
    x1 = inputs[indices[1]]
    x2 = inputs[indices[2]]
    x3 = inputs[indices[3]]
    for unit in range(needed):
        out[unit] = (
            out[unit] + x0 * row0[unit] + x1 * row1[unit] + x2 * row2[unit] + x3 * row3[unit]
        )


@jitable
def _activate(units: Floats, count: int, silu: bool) -> None:
    for unit in range(count):
        if silu:
            units[unit] /= np.float32(1) + math.exp(-units[unit])
        else:
            units[unit] = max(units[unit], np.float32(0))


@jitable
def _write_inputs(net: Network, board: Bitboard, hand: int) -> None:
    inputs = net.units[0]
    write_cells(inputs, 0, board)
    for slot in range(SLOTS):
        piece = piece_in(hand, slot)
        for number in range(NUMBERS_A_PIECE):
            index = CELL_COUNT + slot * NUMBERS_A_PIECE + number
            inputs[index] = net.piece_codes[slot, piece, number]


@jitable
def _outputs_needed(hand: int) -> int:
    outputs = 0
    for slot in range(SLOTS):
        if piece_in(hand, slot):
            outputs = (slot + 1) * CELL_COUNT
    return outputs


@jitable
def forward(net: Network, board: Bitboard, hand: int) -> None:
    """Leaves the outputs in the last row of `units`, up to the last slot that has a piece."""
    _write_inputs(net, board, hand)
    layers = len(net.sizes) - 1
    start = 0
    for layer in range(layers):
        width = net.sizes[layer + 1]
        is_hidden = layer < layers - 1
        _linear(net, layer, start, width if is_hidden else _outputs_needed(hand))
        if is_hidden:
            _activate(net.units[layer + 1], width, net.silu)
        start += (net.sizes[layer] + 1) * width
