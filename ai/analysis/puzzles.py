"""Numbered puzzles: a board from a game, and a hand that can be placed in only a few ways.

All arithmetic is in whole numbers, so a number is the same puzzle on every machine.
"""

import numpy as np
from numpy.typing import NDArray

from ai.baselines import heuristic_move, random_move
from ai.core.plan import split
from tilegame.engine.bitboard import (
    CELL_COUNT,
    NO_CELLS,
    Bitboard,
    any_cell,
    clear_lsb,
    lsb,
    popcount,
)
from tilegame.engine.deal import deal_hand
from tilegame.engine.position import Position
from tilegame.engine.rng import PUZZLE, fold_in, randint
from tilegame.engine.rules import (
    SLOTS,
    apply_action,
    covered,
    empty_slot,
    fits,
    piece_in,
    place,
    repeats_earlier_slot,
    size_of,
)
from tilegame.errors import check_whole
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable
from tilegame.modes.puzzle import HARDEST_FROM, LAST_NUMBER

_LEAST_FILLED = 36
_MOST_FILLED = 66
_HANDS_A_BOARD = 24


def puzzle(number: int) -> Position:
    check_whole("`number`", number, 1, LAST_NUMBER)
    level = min(number, HARDEST_FROM)
    # Dead ends for every ten solutions: from 20, and 5% more with each number.
    least = 20 * 105 ** (level - 1) // 100 ** (level - 1)
    most = least * 11 // 10 if level < HARDEST_FROM else least * 10
    most_ways = 6 - level // 25
    needs_clear = number > 2
    paint = np.zeros(CELL_COUNT, np.uint8)
    seed = fold_in(fold_in(number, PUZZLE), 0)
    board, hand = _find(seed, most_ways, least, most, needs_clear, paint)
    return Position(board, hand, paint=int.from_bytes(paint.tobytes(), "little"))


@jitable
def _count_ways(board: Bitboard, hand: int, most_ways: int) -> tuple[int, int, int]:
    """Every order and place: the solutions, those that need no clear, and the dead ends.

    It gives up as soon as there are too many solutions.
    """
    ways = plain_ways = dead_ends = 0
    for first in range(SLOTS):
        cells = fits(board, piece_in(hand, first))
        rest = empty_slot(hand, first)
        while any_cell(cells) and not repeats_earlier_slot(hand, first):
            cell = lsb(cells)
            cells = clear_lsb(cells)
            after, points = place(board, piece_in(hand, first), cell)
            found, plain, ends = _count_last_two(after, rest)
            ways += found
            dead_ends += ends if found else max(ends, 1)
            if points == size_of(piece_in(hand, first)):
                plain_ways += plain
            if ways > most_ways:
                return ways, plain_ways, dead_ends
    return ways, plain_ways, dead_ends


@jitable
def _count_last_two(board: Bitboard, hand: int) -> tuple[int, int, int]:
    ways = plain_ways = dead_ends = 0
    for slot in range(SLOTS):
        piece = piece_in(hand, slot)
        rest = empty_slot(hand, slot)
        last = piece_in(rest, 0) | piece_in(rest, 1) | piece_in(rest, 2)
        cells = fits(board, piece)
        while any_cell(cells) and not repeats_earlier_slot(hand, slot):
            cell = lsb(cells)
            cells = clear_lsb(cells)
            after, points = place(board, piece, cell)
            places = popcount(fits(after, last))
            ways += places
            if not places:
                dead_ends += 1
            if points == size_of(piece):
                plain_ways += places
    return ways, plain_ways, dead_ends


@jitable
def _play_round(board: Bitboard, key: int, paint: NDArray[np.uint8]) -> Bitboard:
    """As a person might: the heuristic, with a slip in one move of six. A loss starts anew."""
    hand = deal_hand(0, key, 0)
    while hand:
        key = fold_in(key, -1)
        if randint(key, 6):
            plan = heuristic_move(board, hand)
        else:
            plan = random_move(board, hand, fold_in(key, 1))
        if not plan:
            return NO_CELLS
        action = split(plan)[0]
        piece = piece_in(hand, action // CELL_COUNT)
        cells = covered(piece, action % CELL_COUNT)
        while any_cell(cells):
            paint[lsb(cells)] = piece
            cells = clear_lsb(cells)
        board, hand, _ = apply_action(board, hand, action)
    return board


@kernel
def _find(
    key: int, most_ways: int, least: int, most: int, needs_clear: bool, paint: NDArray[np.uint8]
) -> tuple[Bitboard, int]:
    """Play on until a hand has `least` to `most` dead ends for every ten of its solutions."""
    board = NO_CELLS
    while True:
        key = fold_in(key, -2)
        board = _play_round(board, key, paint)
        if not _LEAST_FILLED <= popcount(board) <= _MOST_FILLED:
            continue
        for attempt in range(_HANDS_A_BOARD):
            hand = deal_hand(0, key, 1 + attempt)
            ways, plain_ways, dead_ends = _count_ways(board, hand, most_ways)
            in_band = 0 < ways <= most_ways and least * ways <= 10 * dead_ends <= most * ways
            if in_band and not (needs_clear and plain_ways):
                return board, hand
