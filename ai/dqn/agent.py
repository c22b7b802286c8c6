"""A trained network at play: one forward pass, then the best legal output. No torch is needed.

The pass is written out by hand because most of its work can be skipped: most cells are empty, most
hidden units are 0, and some slots hold no piece. It also adds in a fixed order, so a game does not
depend on how many others are played beside it.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ai.core.compiled_agent import CompiledAgent
from ai.core.observation import INPUTS, NUMBERS_A_PIECE
from ai.core.plan import NO_PLAN, plan_of
from ai.core.weights import Floats, Weights, check_arrays, load_weights
from ai.dqn.canonical import Canonicalisation, canonicalise, first_output, real_action
from tilegame.engine.bitboard import CELL_COUNT, Bitboard, any_cell, clear_lsb, lsb
from tilegame.engine.pieces import PIECE_IDS
from tilegame.engine.position import Move, Position
from tilegame.engine.rules import ACTIONS, SLOTS, fits, piece_in
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable

KIND = "dqn model"


class Layer(NamedTuple):
    weights: Floats
    """One row an input."""
    biases: Floats
    output: Floats


class Layers(NamedTuple):
    viewpoint: Canonicalisation
    piece_codes: Floats
    first: Layer
    second: Layer
    last: Layer


@jitable
def _start(layer: Layer) -> None:
    for unit in range(len(layer.output)):
        layer.output[unit] = layer.biases[unit]


@jitable
def _add_input(layer: Layer, index: int, value: np.float32, units: int) -> None:
    weights = layer.weights[index]
    for unit in range(units):
        layer.output[unit] += value * weights[unit]


@jitable
def _feed(layer: Layer, inputs: Floats, units: int) -> None:
    _start(layer)
    for index in range(len(inputs)):
        if inputs[index] > 0:  # ReLU
            _add_input(layer, index, inputs[index], units)


@jitable
def _forward(net: Layers, board: Bitboard, hand: int) -> None:
    hidden = len(net.first.output)
    _start(net.first)
    while any_cell(board):
        _add_input(net.first, lsb(board), np.float32(1), hidden)
        board = clear_lsb(board)
    outputs = 0
    for slot in range(SLOTS):
        piece = piece_in(hand, slot)
        for number in range(NUMBERS_A_PIECE):
            index = CELL_COUNT + slot * NUMBERS_A_PIECE + number
            _add_input(net.first, index, net.piece_codes[slot, piece, number], hidden)
        if piece:
            outputs = (slot + 1) * CELL_COUNT
    _feed(net.second, net.first.output, len(net.second.output))
    _feed(net.last, net.second.output, outputs)


@jitable
def best_output(board: Bitboard, hand: int, net: Layers, key: int) -> int:
    seen_board, seen_hand, symmetry = canonicalise(net.viewpoint, board, hand)
    _forward(net, seen_board, seen_hand)
    q = net.last.output
    best_piece, best_cell, best_q = 0, 0, np.float32(0)
    for slot in range(SLOTS):
        piece = piece_in(seen_hand, slot)
        cells, start = fits(seen_board, piece), first_output(net.viewpoint, slot, piece)
        while any_cell(cells):
            cell, cells = lsb(cells), clear_lsb(cells)
            if not best_piece or q[start + cell] > best_q:
                best_piece, best_cell, best_q = piece, cell, q[start + cell]
    return plan_of(real_action(hand, symmetry, best_piece, best_cell)) if best_piece else NO_PLAN


@kernel
def _write_q_values(board: Bitboard, hand: int, net: Layers, by_action: Floats) -> None:
    seen_board, seen_hand, symmetry = canonicalise(net.viewpoint, board, hand)
    _forward(net, seen_board, seen_hand)
    q = net.last.output
    for slot in range(SLOTS):
        piece = piece_in(seen_hand, slot)
        cells, start = fits(seen_board, piece), first_output(net.viewpoint, slot, piece)
        while any_cell(cells):
            cell, cells = lsb(cells), clear_lsb(cells)
            action = real_action(hand, symmetry, piece, cell)
            by_action[action] = max(by_action[action], q[start + cell])


class DqnAgent(CompiledAgent):
    def __init__(self, model: Weights, source: str = "") -> None:
        self._model = model
        super().__init__("dqn", best_output, source)

    def new_data(self) -> Layers:
        arrays = self._model.arrays

        def layer(name: str) -> Layer:
            biases = arrays[f"{name}.bias"]
            return Layer(arrays[f"{name}.weight"].T.copy(), biases.copy(), np.zeros_like(biases))

        view = Canonicalisation(
            *(bool(self._model.metadata.get(part)) for part in Canonicalisation._fields)
        )
        return Layers(view, arrays["piece_codes"].copy(), *map(layer, ("first", "second", "last")))

    def q_values(self, position: Position) -> dict[Move, float]:
        """The Q-value of each legal move. Equal pieces are listed under their first slot."""
        values = np.full(ACTIONS, -np.inf, np.float32)
        _write_q_values(position.board, position.hand, self._data, values)
        legal = np.flatnonzero(values > -np.inf).tolist()
        return {Move.from_action(action): float(values[action]) for action in legal}


def load_model(path: Path) -> Weights:
    model = load_weights(path, KIND)
    first, second = (np.size(model.arrays.get(f"{name}.bias", ())) for name in ("first", "second"))
    shapes = {
        "piece_codes": (SLOTS, PIECE_IDS, NUMBERS_A_PIECE),
        "first.bias": (first,),
        "first.weight": (first, INPUTS),
        "second.bias": (second,),
        "second.weight": (second, first),
        "last.bias": (ACTIONS,),
        "last.weight": (ACTIONS, second),
    }
    check_arrays(path, model.arrays, shapes)
    return model
