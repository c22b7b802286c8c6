"""The kernels that learn the planner's two tables from its own games."""

import math

import numpy as np
from numpy.typing import NDArray

from ai.plan import split
from ai.planner.search import Search, search_hand
from ai.planner.tables import learn, value
from ai.weights import Floats
from tilegame.engine.bitboard import (
    CELL_COUNT,
    Cells,
    after_first,
    any_cell,
    count,
    first_cell,
    nth_cell,
)
from tilegame.engine.compiler import kernel
from tilegame.engine.deal import deal_hand
from tilegame.engine.jitable import jitable
from tilegame.engine.pieces import PIECE_IDS
from tilegame.engine.rules import apply_action, fits, piece_in, place, size_of
from tilegame.engine.seeds import below, draw, fraction

_USUAL_BONUS = 13.0
"""A round's line bonus, roughly. Taking it off keeps promises near 0, where the table starts."""


@jitable
def _safest_placement(risk: Floats, board: Cells, piece: int) -> tuple[Cells, float]:
    best, least = board, math.inf
    cells = fits(board, piece)
    while any_cell(cells):
        after, _ = place(board, piece, first_cell(cells))
        cells = after_first(cells)
        log_risk = value(risk, after)
        if log_risk < least:
            best, least = after, log_risk
    return best, least


@kernel
def learn_risk(
    risk: Floats,
    board: Cells,
    deal: int,
    chances: NDArray[np.float64],
    seed: int,
    boards: int,
    rate: float,
    discount: float,
    slips: float,
) -> tuple[Cells, float]:
    """Play on with one piece at a time. Returns the board reached and the mean squared error.

    A board's target is an exact expectation over the next piece: 1 if it does not fit, or else
    the discounted risk after its safest placement. Tables hold the log, so that a one-in-a-million
    risk is learned as sharply as an even one.
    """
    squared_error = 0.0
    for turn in range(1, boards + 1):
        dealt, expected, following = piece_in(deal_hand(deal, seed, turn), 0), 0.0, board
        for piece in range(1, PIECE_IDS):
            after, log_risk = _safest_placement(risk, board, piece)
            stuck = log_risk == math.inf
            expected += chances[piece] * (1.0 if stuck else discount * math.exp(min(log_risk, 0.0)))
            if piece == dealt:
                following = (0, 0) if stuck else after
        squared_error += learn(risk, board, math.log(expected), rate) ** 2

        # Without random slips, a good player would stop seeing the boards it most needs to know.
        cells, noise = fits(board, dealt), draw(seed, boards + turn)
        if any_cell(cells) and fraction(noise) < slips:
            following, _ = place(board, dealt, nth_cell(cells, below(draw(noise, 0), count(cells))))
        board = following
    return board, squared_error / boards


@kernel
def learn_promise(
    search: Search, board: Cells, deal: int, seed: int, rounds: int, rate: float
) -> Cells:
    """Play whole hands for points, and learn by temporal differences what a board will bring."""
    promise = search.tables.promise
    for round_number in range(1, rounds + 1):
        after, hand, bonus = board, deal_hand(deal, seed, round_number), 0
        plan = search_hand(board, hand, search)
        while plan:
            action, plan = split(plan)
            bonus -= size_of(piece_in(hand, action // CELL_COUNT))
            after, hand, points = apply_action(after, hand, action)
            bonus += points
        if not hand:  # what losing costs is the risk table's business
            target = bonus - _USUAL_BONUS + search.goal.future * value(promise, after)
            learn(promise, board, target, rate)
        board = (0, 0) if hand else after
    return board
