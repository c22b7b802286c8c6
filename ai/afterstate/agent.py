"""The afterstate networks at play: one move ahead, with no search and no torch."""

import copy
import math
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from ai.afterstate.inference import Network, compiled_network, rate, set_board
from ai.afterstate.inputs import write_context
from ai.agent import Agent
from ai.core.compiled_agent import CompiledAgent
from ai.core.observation import values_by_move
from ai.core.plan import NO_PLAN, plan_of
from ai.core.scratch import ScratchPool
from ai.core.weights import Floats, Weights
from tilegame.engine.bitboard import CELL_COUNT, Bitboard, any_cell, clear_lsb, lsb
from tilegame.engine.position import Move, Position
from tilegame.engine.rules import (
    ACTIONS,
    SLOTS,
    empty_slot,
    fits,
    piece_in,
    place,
    repeats_earlier_slot,
    size_of,
)
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable

POINT = 0.1
"""What a point is worth in the duel network's output. Values near 1 learn best."""
NO_ACTION = -1


class Rater(NamedTuple):
    network: Network
    size_credit: float
    values: Floats
    """Scratch space: what each action is worth. Of equal pieces, only the first is written."""


def new_rater(model: Weights) -> Rater:
    credit = float(model.metadata.get("size_credit", 0))
    return Rater(compiled_network(model), credit, np.zeros(ACTIONS, np.float32))


@jitable
def safest_afterstate(board: Bitboard, hand: int, round_number: int, rater: Rater, key: int) -> int:
    """The move that leaves the least log risk, with a credit for a large piece."""
    set_board(rater.network, board)
    best_plan = NO_PLAN
    most = -math.inf
    for slot in range(SLOTS):
        if repeats_earlier_slot(hand, slot):
            continue
        piece = piece_in(hand, slot)
        cells = fits(board, piece)
        while any_cell(cells):
            cell = lsb(cells)
            cells = clear_lsb(cells)
            after, _ = place(board, piece, cell)
            worth = rater.size_credit * size_of(piece) - rate(rater.network, board, after)
            rater.values[slot * CELL_COUNT + cell] = worth
            if worth > most or not best_plan:
                best_plan = plan_of(slot * CELL_COUNT + cell)
                most = worth
    return best_plan


@kernel
def best_duel_move(
    rater: Rater, board: Bitboard, hand: int, other_hand: int, started: int, is_last: int
) -> tuple[int, float]:
    """The action with the most points plus value, and that sum. NO_ACTION is a pass."""
    network = rater.network
    best_action = NO_ACTION
    most = -math.inf
    for slot in range(SLOTS):
        piece = piece_in(hand, slot)
        cells = fits(board, piece)
        if repeats_earlier_slot(hand, slot) or not any_cell(cells):
            continue
        write_context(network.context, empty_slot(hand, slot), other_hand, started, is_last, 0)
        set_board(network, board)
        while any_cell(cells):
            cell = lsb(cells)
            cells = clear_lsb(cells)
            after, points = place(board, piece, cell)
            worth = POINT * points + rate(network, board, after)
            rater.values[slot * CELL_COUNT + cell] = worth
            if worth > most or best_action == NO_ACTION:
                best_action = slot * CELL_COUNT + cell
                most = worth
    return best_action, most


class SoloAgent(CompiledAgent):
    def __init__(self, model: Weights, source: str = "") -> None:
        self._model = model
        super().__init__("afterstate", safest_afterstate, source)

    def new_data(self) -> Rater:
        return new_rater(self._model)

    def q_values(self, position: Position) -> dict[Move, float]:
        rater = self._scratch.take()
        self.decide_with(rater, position)
        values = values_by_move(position, rater.values)
        self._scratch.give_back(rater)
        return values


class DuelAgent(Agent):
    name = "afterstate"

    def __init__(self, model: Weights, last_round: int | None, source: str = "") -> None:
        self.source = source
        self._last_round = last_round
        self._scratch = ScratchPool(partial(new_rater, model))

    def fork(self) -> Self:
        return copy.copy(self)

    def prepare(self) -> None:
        self.choose(Position(hand=1))

    def _rate_moves(self, rater: Rater, position: Position) -> int:
        hands = position.hand, position.opponent_hand
        is_last = position.round == self._last_round
        action, _ = best_duel_move(rater, position.board, *hands, int(position.leads), int(is_last))
        return action

    def choose(self, position: Position) -> Move:
        rater = self._scratch.take()
        action = self._rate_moves(rater, position)
        self._scratch.give_back(rater)
        return Move.from_action(action)

    def q_values(self, position: Position) -> dict[Move, float]:
        """In points."""
        rater = self._scratch.take()
        self._rate_moves(rater, position)
        values = values_by_move(position, rater.values / np.float32(POINT))
        self._scratch.give_back(rater)
        return values
