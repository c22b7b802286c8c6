"""The engine's side of training: kernels that list, price and play the moves of many positions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.core.observation import write_cells
from ai.core.weights import Floats
from ai.dqn.buffer import SAMPLE, Samples
from ai.dqn.canonical import Canonicalisation, canonicalise, first_output
from ai.dqn.reward import Rewarding, reward
from tilegame.engine.bitboard import CELL_COUNT, NO_CELLS, any_cell, clear_lsb, lsb
from tilegame.engine.deal import deal_hand
from tilegame.engine.rng import fold_in, randint, uniform
from tilegame.engine.rules import (
    ACTIONS,
    SLOTS,
    apply_action,
    can_move,
    fits,
    piece_in,
    place,
)
from tilegame.jit.compiler import kernel

Integers = NDArray[np.int64]


class Moves(NamedTuple):
    """Row i lists the first counts[i] outputs, those that are legal in position i.

    Whatever goes through these lists never touches an illegal move: that is the masking.
    """

    outputs: NDArray[np.uint16]
    counts: Integers


def encode(samples: Samples, view: Canonicalisation) -> tuple[Floats, Integers, Moves]:
    """The network's inputs (cells, then piece ids), and the legal moves."""
    size = len(samples)
    cells, pieces = np.empty((size, CELL_COUNT), np.float32), np.empty((size, SLOTS), np.int64)
    moves = Moves(np.empty((size, ACTIONS), np.uint16), np.empty(size, np.int64))
    _encode(samples, view, cells, pieces, moves)
    return cells, pieces, moves


@kernel
def _encode(
    samples: Samples, view: Canonicalisation, cells: Floats, pieces: Integers, moves: Moves
) -> None:
    for row in range(len(samples)):
        board, listed = (samples[row].top, samples[row].bottom), 0
        write_cells(cells[row], 0, board)
        for slot in range(SLOTS):
            piece = pieces[row, slot] = piece_in(samples[row].hand, slot)
            places, start = fits(board, piece), first_output(view, slot, piece)
            while any_cell(places):
                moves.outputs[row, listed] = start + lsb(places)
                places, listed = clear_lsb(places), listed + 1
        moves.counts[row] = listed


def price(samples: Samples, moves: Moves, view: Canonicalisation, rule: Rewarding) -> Floats:
    """The reward of each listed move, at its output. Other entries are left unset."""
    rewards = np.empty((len(samples), ACTIONS), np.float32)
    _price(samples, moves, view, rule, rewards)
    return rewards


@kernel
def _price(
    samples: Samples, moves: Moves, view: Canonicalisation, rule: Rewarding, rewards: Floats
) -> None:
    for row in range(len(samples)):
        board = samples[row].top, samples[row].bottom
        for output in moves.outputs[row, : moves.counts[row]]:
            slot = output // CELL_COUNT
            piece = piece_in(samples[row].hand, slot)
            after, points = place(board, piece, output - first_output(view, slot, piece))
            rewards[row, output] = reward(rule, board, piece, after, points)


def best_outputs(values: Floats, moves: Moves, count: int) -> Integers:
    """In each row, the `count` listed outputs of highest value; -1 where the list runs out."""
    best = np.full((len(values), count), -1, np.int64)
    _find_best(values, moves, best)
    return best


@kernel
def _find_best(values: Floats, moves: Moves, best: Integers) -> None:
    last = best.shape[1] - 1
    for row in range(len(values)):
        top, worth = best[row], values[row]
        for output in moves.outputs[row, : moves.counts[row]]:
            rank = last
            while rank >= 0 and (top[rank] < 0 or worth[output] > worth[top[rank]]):
                if rank < last:
                    top[rank + 1] = top[rank]
                top[rank] = output
                rank -= 1


@kernel
def explore(outputs: Integers, moves: Moves, epsilon: float, seed: int) -> None:
    """With chance ε, swap each chosen output for a random legal one."""
    for row in range(len(outputs)):
        if uniform(fold_in(seed, 2 * row)) < epsilon:
            outputs[row] = moves.outputs[
                row, randint(fold_in(seed, 2 * row + 1), moves.counts[row])
            ]


def following(samples: Samples, outputs: Integers, view: Canonicalisation) -> Samples:
    """The position after each of the outputs, in one flat array. A lost game has an empty hand."""
    positions = np.zeros(outputs.size, SAMPLE)
    _follow(samples, outputs, view, positions)
    return positions


@kernel
def _follow(
    samples: Samples, outputs: Integers, view: Canonicalisation, positions: Samples
) -> None:
    for index in range(outputs.size):
        row, column = divmod(index, outputs.shape[1])
        sample, output, position = samples[row], outputs[row, column], positions[index]
        if output < 0:
            continue
        slot = output // CELL_COUNT
        cell = output - first_output(view, slot, piece_in(sample.hand, slot))
        action = slot * CELL_COUNT + cell
        board, hand, _ = apply_action((sample.top, sample.bottom), sample.hand, action)
        hand = hand if hand else sample.next_hand
        if can_move(board, hand):
            (position.top, position.bottom), position.hand, _ = canonicalise(view, board, hand)


@kernel
def deal_hands(games: Samples, view: Canonicalisation, deal: int, seed: int) -> None:
    """Restart the lost games, and give every game the hand that it would get next."""
    for index in range(len(games)):
        game = games[index]
        game.next_hand = deal_hand(deal, seed, 2 * index + 1)
        if not game.hand:
            first_hand = deal_hand(deal, seed, 2 * index + 2)
            (game.top, game.bottom), game.hand, _ = canonicalise(view, NO_CELLS, first_hand)
