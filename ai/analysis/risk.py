"""Risk: the chance of losing within five rounds of a board, if the heuristic plays them.

Playing those rounds out often enough would take a second a move. So an n-tuple network for each
deal learns the risk from such rollouts, by probit regression.
"""

import math
from pathlib import Path

import numpy as np

from ai.baselines import heuristic_move, random_move
from ai.core.plan import split
from ai.core.weights import Floats, Weights, check_arrays, load_weights
from ai.planner.beam_search import BeamStage, Objective, Search, new_search, search_hand
from ai.planner.ntuple import TABLE_SIZE, NTupleNetwork, learn, value
from tilegame.engine.bitboard import NO_CELLS, Bitboard
from tilegame.engine.deal import DEALS, Deal, deal_hand
from tilegame.engine.rng import fold_in, uniform
from tilegame.engine.rules import apply_action
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable

KIND = "coach model"
HORIZON = 5
_ROLLOUTS = 24
_ROUNDS_A_PLAYER = 25


def load_model(path: Path) -> Weights:
    model = load_weights(path, KIND)
    deals = [deal for deal in DEALS if deal == "classic" or deal in model.arrays]
    check_arrays(path, model.arrays, dict.fromkeys(deals, (TABLE_SIZE,)))
    return model


def table_for(deal: Deal, model: Weights) -> Floats:
    """A deal that is newer than the model gets the classic table."""
    return model.arrays.get(deal, model.arrays["classic"]).copy()


def risk_search(table: Floats, stages: tuple[BeamStage, ...]) -> Search:
    """The planner's search, to find the least of this risk."""
    return new_search(NTupleNetwork(table, np.zeros_like(table)), stages, Objective())


@jitable
def chance(probit: float) -> float:
    """The normal distribution's CDF. The logistic's heavier tail overstates the smallest risks."""
    return 0.5 * math.erfc(-probit / math.sqrt(2))


@kernel
def share_lost(board: Bitboard, deal: int, seed: int, rollouts: int) -> float:
    """The risk itself, measured."""
    lost = 0
    for rollout in range(rollouts):
        now = board
        for number in range(HORIZON):
            hand = deal_hand(deal, seed, rollout * HORIZON + number)
            plan = heuristic_move(now, hand)
            while plan:
                now, hand, _ = apply_action(now, hand, split(plan)[0])
                plan = heuristic_move(now, hand)
            if hand:
                lost += 1
                break
    return lost / rollouts


@jitable
def _play_hand(board: Bitboard, hand: int, search: Search, slips: float, key: int) -> Bitboard:
    """As players of every skill do. A lost game starts again."""
    while hand:
        key = fold_in(key, 0)
        if uniform(key) < slips:
            plan = random_move(board, hand, fold_in(key, 1))
        elif uniform(key) < 3 * slips:
            plan = heuristic_move(board, hand)
        else:
            plan = search_hand(board, hand, search)
        if not plan:
            return NO_CELLS
        board, hand, _ = apply_action(board, hand, split(plan)[0])
    return board


@kernel
def learn_from_rollouts(search: Search, deal: int, seed: int, boards: int, rate: float) -> float:
    """Returns the mean log loss."""
    table = search.network.risk
    board = NO_CELLS
    log_loss = 0.0
    for number in range(boards):
        key = fold_in(seed, number)
        slips = uniform(fold_in(seed, -1 - number // _ROUNDS_A_PLAYER))
        board = _play_hand(board, deal_hand(deal, key, 0), search, 0.5 * slips, fold_in(key, -1))
        probit = value(table, board)
        lost = share_lost(board, deal, fold_in(key, -2), _ROLLOUTS)
        risk = chance(probit)
        log_loss -= lost * math.log(risk + 1e-9) + (1 - lost) * math.log(1 - risk + 1e-9)
        # Dividing by the outcome's spread lets a small risk be learned as sharply as a large one.
        learn(table, board, probit + (lost - risk) / math.sqrt(risk * (1 - risk) + 0.003), rate)
    return log_loss / boards
