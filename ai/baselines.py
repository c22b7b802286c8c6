"""The simple strategies, which look one move ahead at most."""

from ai.core.compiled_agent import CompiledAgent
from ai.core.features import board_cost, tidiness_reward
from ai.core.plan import NO_PLAN, plan_of
from tilegame.engine.bitboard import (
    CELL_COUNT,
    Bitboard,
    any_cell,
    clear_lsb,
    lsb,
    nth_cell,
    popcount,
)
from tilegame.engine.position import Move, Position
from tilegame.engine.rng import randint
from tilegame.engine.rules import SLOTS, fits, piece_in, place, size_of
from tilegame.jit.markers import jitable

_NAMES = "random", "first-fit", "greedy", "heuristic", "tidiness"
_RANDOM, _FIRST_FIT, _GREEDY, _HEURISTIC, _TIDINESS = range(len(_NAMES))


@jitable
def random_move(board: Bitboard, hand: int, key: int) -> int:
    """Each legal move with the same chance."""
    first = fits(board, piece_in(hand, 0))
    second = fits(board, piece_in(hand, 1))
    third = fits(board, piece_in(hand, 2))
    before_second = popcount(first)
    before_third = before_second + popcount(second)
    total = before_third + popcount(third)
    if total == 0:
        return NO_PLAN
    pick = randint(key, total)
    slot = (pick >= before_second) + (pick >= before_third)  # an `if` would be mispredicted
    pick -= (0, before_second, before_third)[slot]
    return plan_of(slot * CELL_COUNT + nth_cell((first, second, third)[slot], pick))


@jitable
def _first_fit(board: Bitboard, hand: int) -> int:
    """The first legal move, by slot, then row, then column."""
    for slot in range(SLOTS):
        cells = fits(board, piece_in(hand, slot))
        if any_cell(cells):
            return plan_of(slot * CELL_COUNT + lsb(cells))
    return NO_PLAN


@jitable
def _worth(board: Bitboard, piece: int, cell: int, kind: int) -> float:
    after, points = place(board, piece, cell)
    if kind == _GREEDY:
        return float(points)
    if kind == _HEURISTIC:
        return 1.5 * size_of(piece) - board_cost(after)
    return tidiness_reward(board, piece, after)


@jitable
def _first_best_move(board: Bitboard, hand: int, kind: int) -> int:
    best_plan = NO_PLAN
    best_worth = -1e9
    for slot in range(SLOTS):
        piece = piece_in(hand, slot)
        cells = fits(board, piece)
        while any_cell(cells):
            cell = lsb(cells)
            cells = clear_lsb(cells)
            worth = _worth(board, piece, cell, kind)
            if worth > best_worth:
                best_plan = plan_of(slot * CELL_COUNT + cell)
                best_worth = worth
    return best_plan


@jitable
def heuristic_move(board: Bitboard, hand: int) -> int:
    return _first_best_move(board, hand, _HEURISTIC)


@jitable
def baseline_policy(board: Bitboard, hand: int, round_number: int, kind: int, key: int) -> int:
    """One function for all of them, so that they are compiled together."""
    if kind == _RANDOM:
        return random_move(board, hand, key)
    if kind == _FIRST_FIT:
        return _first_fit(board, hand)
    return _first_best_move(board, hand, kind)


class Baseline(CompiledAgent):
    def __init__(self, name: str) -> None:
        self._kind = _NAMES.index(name)
        super().__init__(name, baseline_policy)

    def new_data(self) -> int:
        return self._kind

    def q_values(self, position: Position) -> dict[Move, float] | None:
        if self._kind in (_RANDOM, _FIRST_FIT):
            return None
        return {
            move: _worth(position.board, position.piece(move.slot).id, move.cell, self._kind)
            for move in position.legal_moves()
        }
