"""The games that the learners play against themselves, a move at a time, as kernels."""

import math

import numpy as np
from numpy.typing import NDArray

from ai.afterstate.agent import Rater, best_duel_move
from ai.afterstate.inference import Network, rate, set_board
from ai.afterstate.inputs import Afterstates
from ai.baselines import random_move
from ai.core.plan import split
from ai.core.weights import Floats
from tilegame.engine.bitboard import NO_CELLS, Bitboard, any_cell, clear_lsb, lsb
from tilegame.engine.deal import deal_hand
from tilegame.engine.duel import DEFAULT_ROUNDS
from tilegame.engine.pieces import PIECE_IDS
from tilegame.engine.rng import fold_in, uniform
from tilegame.engine.rules import apply_action, can_move, fits, piece_in, place
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable

Rounds = NDArray[np.int64]


@jitable
def _safest_placement(net: Network, board: Bitboard, piece: int) -> tuple[Bitboard, float]:
    """An empty board and an infinite log risk, if the piece does not fit."""
    best = NO_CELLS
    least = math.inf
    cells = fits(board, piece)
    while any_cell(cells):
        after, _ = place(board, piece, lsb(cells))
        cells = clear_lsb(cells)
        log_risk = rate(net, board, after)
        if log_risk < least:
            best = after
            least = log_risk
    return best, least


@kernel
def play_one_piece(
    net: Network, games: Afterstates, deal: int, epsilon: float, seed: int, log_risks: Floats
) -> None:
    """Note the least log risk that each piece could leave in each game. Then play a dealt piece."""
    for index in range(len(games)):
        game = games[index]
        board = game[0], game[1]
        dealt = piece_in(deal_hand(deal, seed, index), 0)
        set_board(net, board)
        following = NO_CELLS
        for piece in range(1, PIECE_IDS):
            after, log_risks[index, piece - 1] = _safest_placement(net, board, piece)
            if piece == dealt:
                following = after

        # Without random moves, a good player would stop seeing the boards it most needs to know.
        key = fold_in(seed, -1 - index)
        if uniform(key) < epsilon and can_move(board, dealt):
            action, _ = split(random_move(board, dealt, fold_in(key, 0)))
            following, _, _ = apply_action(board, dealt, action)
        game[0], game[1] = following


@kernel
def play_one_turn(
    rater: Rater,
    games: Afterstates,
    rounds: Rounds,
    deal: int,
    epsilon: float,
    seed: int,
    gains: Floats,
) -> None:
    """Play the next turn of each duel, and note the best that it offered to the last mover."""
    for index in range(len(games)):
        game = games[index]
        top, bottom, hand, other_hand, started, _ = game
        board = top, bottom
        key = fold_in(seed, index)

        is_over = False
        if not (can_move(board, hand) or can_move(board, other_hand)):
            board, hand, started, is_over = _next_round(board, started, rounds[index:], deal, key)
            other_hand = hand
            moves_again = started == 1
        else:
            moves_again = not can_move(board, other_hand)
        if not moves_again:
            hand, other_hand = other_hand, hand
            started = 1 - started

        is_last = int(rounds[index] == DEFAULT_ROUNDS)
        action, worth = best_duel_move(rater, board, hand, other_hand, started, is_last)
        if is_over:
            gains[index] = 0
        elif moves_again:
            gains[index] = worth
        else:
            gains[index] = -worth

        if uniform(key) < epsilon:
            action, _ = split(random_move(board, hand, fold_in(key, 0)))
        board, hand, _ = apply_action(board, hand, action)
        game[0], game[1] = board
        game[2] = hand
        game[3] = other_hand
        game[4] = started
        game[5] = is_last


@jitable
def _next_round(
    board: Bitboard, started: int, round_number: Rounds, deal: int, key: int
) -> tuple[Bitboard, int, int, bool]:
    """Deal until a piece fits, counting in `round_number[0]`. After the last round, start anew.

    Returns the board, the hand, whether the last mover starts, and whether a duel has ended.
    """
    is_over = False
    hand = 0
    while not can_move(board, hand):
        if round_number[0] >= DEFAULT_ROUNDS:
            is_over = True
            round_number[0] = 0
            board = NO_CELLS
        round_number[0] += 1
        hand = deal_hand(deal, key, round_number[0])
        started = 1 - started
    return board, hand, started, is_over
