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
def _linear(net: Network, layer: int, start: int, needed: int) -> None:
    inputs, out, width, count = net.units[layer], net.units[layer + 1], net.sizes[layer + 1], 0
    for index in range(net.sizes[layer]):
        net.active[count] = index
        count += inputs[index] != 0
    biases, weights = net.parameters[start:], net.parameters[start + width :]
    for unit in range(needed):
        out[unit] = biases[unit]
    # Four inputs at a time, which saves three in four of the loads and stores of `out`.
    for first in range(0, count - 3, 4):
        i, j, k, m = (
            net.active[first],
            net.active[first + 1],
            net.active[first + 2],
            net.active[first + 3],
        )
        a, b, c, d = (
            weights[i * width :],
            weights[j * width :],
            weights[k * width :],
            weights[m * width :],
        )
        w, x, y, z = inputs[i], inputs[j], inputs[k], inputs[m]
        for unit in range(needed):
            out[unit] = out[unit] + w * a[unit] + x * b[unit] + y * c[unit] + z * d[unit]
    for index in net.active[count - count % 4 : count]:
        a, w = weights[index * width :], inputs[index]
        for unit in range(needed):
            out[unit] += w * a[unit]


@jitable
def _activate(units: Floats, count: int, silu: bool) -> None:
    for unit in range(count):
        if silu:
            units[unit] /= np.float32(1) + math.exp(-units[unit])
        else:
            units[unit] = max(units[unit], np.float32(0))


@jitable
def forward(net: Network, board: Bitboard, hand: int) -> None:
    """Leaves the outputs in the last row of `units`, up to the last slot that has a piece."""
    inputs, outputs, start, last = net.units[0], 0, 0, len(net.sizes) - 2
    write_cells(inputs, 0, board)
    for slot in range(SLOTS):
        piece = piece_in(hand, slot)
        for number in range(NUMBERS_A_PIECE):
            index = CELL_COUNT + slot * NUMBERS_A_PIECE + number
            inputs[index] = net.piece_codes[slot, piece, number]
        if piece:
            outputs = (slot + 1) * CELL_COUNT
    for layer in range(last + 1):
        width = net.sizes[layer + 1]
        _linear(net, layer, start, outputs if layer == last else width)
        start += (net.sizes[layer] + 1) * width
        if layer < last:
            _activate(net.units[layer + 1], width, net.silu)
