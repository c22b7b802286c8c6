"""The kernels that learn the planner's two tables from its own games."""

import math

import numpy as np
from numpy.typing import NDArray

from ai.core.plan import split
from ai.core.weights import Floats
from ai.planner.beam_search import Search, search_hand
from ai.planner.ntuple import learn, value
from tilegame.engine.bitboard import (
    CELL_COUNT,
    Bitboard,
    any_cell,
    clear_lsb,
    lsb,
    nth_cell,
    popcount,
)
from tilegame.engine.deal import deal_hand
from tilegame.engine.pieces import PIECE_IDS
from tilegame.engine.rng import fold_in, randint, uniform
from tilegame.engine.rules import apply_action, fits, piece_in, place, size_of
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable

RISK_RATE = 0.003
EPSILON = 0.03
_LEAST_RISK = 1e-30
_USUAL_BONUS = 13.0
"""A round's line bonus, roughly. Taking it off keeps its values near 0, where the table starts."""


@jitable
def _safest_placement(risk: Floats, board: Bitboard, piece: int) -> tuple[Bitboard, float]:
    best = board
    least = math.inf
    cells = fits(board, piece)
    while any_cell(cells):
        after, _ = place(board, piece, lsb(cells))
        cells = clear_lsb(cells)
        log_risk = value(risk, after)
        if log_risk < least:
            best = after
            least = log_risk
    return best, least


@kernel
def learn_risk(
    risk: Floats,
    board: Bitboard,
    deal: int,
    chances: NDArray[np.float64],
    seed: int,
    boards: int,
    rate: float,
    discount: float,
    epsilon: float,
) -> tuple[Bitboard, float]:
    """Play on with one piece at a time. Returns the board reached and the mean squared error.

    A board's target is an exact expectation over the next piece: 1 if it does not fit, or else
    the discounted risk after its safest placement. Tables hold the log, so that a one-in-a-million
    risk is learned as sharply as an even one.
    """
    squared_error = 0.0
    for turn in range(1, boards + 1):
        dealt = piece_in(deal_hand(deal, seed, turn), 0)
        expected = 0.0
        following = board
        for piece in range(1, PIECE_IDS):
            after, log_risk = _safest_placement(risk, board, piece)
            stuck = log_risk == math.inf
            expected += chances[piece] * (1.0 if stuck else discount * math.exp(min(log_risk, 0.0)))
            if piece == dealt:
                following = (0, 0) if stuck else after
        squared_error += learn(risk, board, math.log(max(expected, _LEAST_RISK)), rate) ** 2

        # Without random moves, a good player would stop seeing the boards it most needs to know.
        cells = fits(board, dealt)
        key = fold_in(seed, boards + turn)
        if any_cell(cells) and uniform(key) < epsilon:
            any_place = nth_cell(cells, randint(fold_in(key, 0), popcount(cells)))
            following, _ = place(board, dealt, any_place)
        board = following
    return board, squared_error / max(1, boards)


@kernel
def learn_bonus_value(
    search: Search, board: Bitboard, deal: int, seed: int, rounds: int, rate: float
) -> Bitboard:
    """Play whole hands for points, and learn by temporal differences what a board will bring."""
    bonus_value = search.network.bonus_value
    for round_number in range(1, rounds + 1):
        after = board
        hand = deal_hand(deal, seed, round_number)
        bonus = 0
        plan = search_hand(board, hand, search)
        while plan:
            action, plan = split(plan)
            bonus -= size_of(piece_in(hand, action // CELL_COUNT))
            after, hand, points = apply_action(after, hand, action)
            bonus += points
        if not hand:  # what losing costs is the risk table's business
            target = bonus - _USUAL_BONUS + search.objective.discount * value(bonus_value, after)
            learn(bonus_value, board, target, rate)
        board = (0, 0) if hand else after
    return board
