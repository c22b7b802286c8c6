"""The search of last resort, which tries every order and every place."""

from ai.core.plan import NO_PLAN, plan_of, then
from tilegame.engine.bitboard import (
    CELL_COUNT,
    Bitboard,
    any_cell,
    clear_lsb,
    lsb,
)
from tilegame.engine.rules import SLOTS, apply_action, fits, piece_in
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable

_NONE = -1
_COMPLETE = 10_000  # more than any hand can score


@jitable
def _next_action(board: Bitboard, hand: int, previous: int) -> int:
    for slot in range(max(previous, 0) // CELL_COUNT, SLOTS):
        cells = fits(board, piece_in(hand, slot))
        while any_cell(cells):
            action = slot * CELL_COUNT + lsb(cells)
            cells = clear_lsb(cells)
            if action > previous:
                return action
    return _NONE


@kernel
def max_score_plan(board: Bitboard, hand: int) -> int:
    """The plan that scores most, of those that place the whole hand if any does."""
    best = 0, NO_PLAN
    first = _next_action(board, hand, _NONE)
    while first != _NONE:
        board1, hand1, points1 = apply_action(board, hand, first)
        plan1 = plan_of(first)
        best = _better(best, points1, hand1, plan1)
        second = _next_action(board1, hand1, _NONE)
        while second != _NONE:
            board2, hand2, points2 = apply_action(board1, hand1, second)
            plan2 = then(plan1, 1, second)
            best = _better(best, points1 + points2, hand2, plan2)
            third = _next_action(board2, hand2, _NONE)
            while third != _NONE:
                _, hand3, points3 = apply_action(board2, hand2, third)
                best = _better(best, points1 + points2 + points3, hand3, then(plan2, 2, third))
                third = _next_action(board2, hand2, third)
            second = _next_action(board1, hand1, second)
        first = _next_action(board, hand, first)
    return best[1]


@jitable
def _better(best: tuple[int, int], points: int, hand_left: int, plan: int) -> tuple[int, int]:
    worth = points + (0 if hand_left else _COMPLETE)
    return (worth, plan) if worth > best[0] else best
