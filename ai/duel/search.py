"""Alpha-beta search to the end of a duel's round, with iterative deepening and killer moves.

Values are points for the player to move, less the opponent's. A pass is a move that changes
nothing, so the two sides always alternate. The stack is explicit because Numba cannot cache a
function that calls itself.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.core.features import transitions
from ai.core.weights import Floats
from ai.planner.ntuple import value
from tilegame.engine.bitboard import CELL_COUNT, Bitboard, any_cell, clear_lsb, intersection, lsb
from tilegame.engine.pieces import PIECE_IDS
from tilegame.engine.rng import fold_in, uniform
from tilegame.engine.rules import (
    ACTIONS,
    SLOTS,
    can_move,
    covered,
    empty_slot,
    fits,
    piece_in,
    pieces_left,
    place,
    repeats_earlier_slot,
    size_of,
)
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable

WHOLE_ROUND = 2 * SLOTS
PASS = -1
_PLIES = 2 * WHOLE_ROUND + 1
_OVERLOOKED = -1_000.0
_TIE_BREAK = 0.001

_PLY = np.dtype(
    [(name, np.int64) for name in ("top", "bottom", "hand", "other_hand", "depth", "action")]
    + [(name, np.int64) for name in ("left", "all_listed", "killer", "killer_action")]
    + [(name, np.float64) for name in ("alpha", "beta")]
)
_MOVE = np.dtype(
    [(name, np.int64) for name in ("top", "bottom", "action", "order")] + [("points", np.float64)]
)


class Skill(NamedTuple):
    depth: int = WHOLE_ROUND
    """The most moves, of both sides, that it looks ahead."""
    nodes: int = 1 << 62
    """The most moves that it generates. Counting these, and not time, makes games repeatable."""
    foresight: bool = False
    """Whether it counts what a board is worth in the next round, by the learned evaluator."""
    oversight: float = 0.0
    """The chance that it does not notice one of its own moves."""
    plain: bool = False
    """The baseline: it counts points alone, and breaks ties at random."""


class Search(NamedTuple):
    """The evaluator, and scratch space. Each thread needs its own."""

    evaluator: Floats
    plies: NDArray[Any]
    moves: NDArray[Any]
    history: NDArray[np.int64]
    """How often each placement has been best at each ply, so that it is tried early."""


def new_search(evaluator: Floats) -> Search:
    plies, moves = np.zeros(_PLIES, _PLY), np.zeros((_PLIES, ACTIONS), _MOVE)
    return Search(evaluator, plies, moves, np.zeros((_PLIES, PIECE_IDS * CELL_COUNT), np.int64))


@kernel
def best_move(
    board: Bitboard, hand: int, other_hand: int, leads: bool, skill: Skill, search: Search, key: int
) -> tuple[int, float, int]:
    """The action (or PASS), its value, and the depth of the last search that was completed."""
    for ply in range(_PLIES):
        search.plies[ply].killer = 0
        for placement in range(search.history.shape[1]):
            search.history[ply, placement] = 0
    action, worth, nodes = PASS, 0.0, skill.nodes
    pieces = pieces_left(hand) + pieces_left(other_hand)
    for depth in range(1, min(skill.depth, max(pieces, 1)) + 1):
        root = search.plies[0]
        root.top, root.bottom = board
        root.hand, root.other_hand, root.depth = hand, other_hand, depth
        nodes = _alpha_beta(search, skill, leads, key, action, nodes)
        if root.action != PASS or nodes >= 0:  # an unfinished search tried the last best first
            action, worth = root.action, root.alpha
        if nodes < 0:
            return action, worth, depth - 1
    return action, worth, skill.depth


@jitable
def _alpha_beta(search: Search, skill: Skill, leads: bool, key: int, first: int, nodes: int) -> int:
    """Leaves its result in the root ply. Returns the nodes left: negative if it ran out."""
    plies, ply = search.plies, 0
    plies[0].alpha, plies[0].beta = -math.inf, math.inf
    plies[0].action = plies[0].killer_action = PASS
    _list_all(search, 0)
    _misjudge(search, skill, key, first)
    while True:
        node = plies[ply]
        if not (node.left or node.all_listed) and node.alpha < node.beta:
            nodes -= _list_all(search, ply)
        if nodes < 0:
            return nodes
        if node.left and node.alpha < node.beta:
            move, child = _take_next(search, ply), plies[ply + 1]
            passes = move.action == PASS
            hand = node.hand if passes else empty_slot(node.hand, move.action // CELL_COUNT)
            board, depth = (move.top, move.bottom), node.depth - (not passes)
            if depth and (_can_move(board, node.other_hand) or _can_move(board, hand)):
                child.top, child.bottom = board
                child.hand, child.other_hand, child.depth = node.other_hand, hand, depth
                child.alpha, child.beta = move.points - node.beta, move.points - node.alpha
                ply += 1
                nodes -= _list_killer(search, ply)
                continue
            reply = 0.0 if skill.plain else _cells(board, node.other_hand) - _cells(board, hand)
            if skill.foresight:
                # The player who did not start this round starts the next.
                starts_next = leads == (ply % 2 == 1)
                reply += (-1 if starts_next else 1) * value(search.evaluator, board)
        elif ply == 0:
            return nodes
        else:
            reply, ply = node.alpha, ply - 1
        _note_reply(search, ply, reply)


@jitable
def _note_reply(search: Search, ply: int, reply: float) -> None:
    node = search.plies[ply]
    move = search.moves[ply, node.left]
    # The margin keeps a bound that has been through rounding from passing for a better move.
    if move.points - reply > node.alpha + 1e-9:
        node.alpha, node.action = move.points - reply, move.action
        if move.action != PASS:
            slot, cell = divmod(move.action, CELL_COUNT)
            node.killer = piece_in(node.hand, slot) * CELL_COUNT + cell
            search.history[ply, node.killer] += 1


@jitable
def _can_move(board: Bitboard, hand: int) -> bool:
    return hand != 0 and can_move(board, hand)


@jitable
def _cells(board: Bitboard, hand: int) -> float:
    """What a hand should still score: the cells of its pieces that fit."""
    cells = 0.0
    for slot in range(SLOTS):
        piece = piece_in(hand, slot)
        if piece and any_cell(fits(board, piece)):
            cells += size_of(piece)
    return cells


@jitable
def _list_killer(search: Search, ply: int) -> int:
    """List only the placement that was last best at this ply: it often cuts off the rest."""
    node = search.plies[ply]
    node.left, node.all_listed, node.action, node.killer_action = 0, False, PASS, PASS
    piece, cell = divmod(node.killer, CELL_COUNT)
    for slot in range(SLOTS):
        if piece and piece == piece_in(node.hand, slot):
            if not any_cell(intersection((node.top, node.bottom), covered(piece, cell))):
                node.killer_action = slot * CELL_COUNT + cell
                _list(search, ply, slot, cell)
            break
    return int(node.left)


@jitable
def _list_all(search: Search, ply: int) -> int:
    """List the ply's other moves, or a pass if it has no move at all."""
    node = search.plies[ply]
    node.left, node.all_listed = 0, True
    for slot in range(SLOTS):
        piece = piece_in(node.hand, slot)
        if not piece or repeats_earlier_slot(node.hand, slot):
            continue
        cells = fits((node.top, node.bottom), piece)
        while any_cell(cells):
            cell, cells = lsb(cells), clear_lsb(cells)
            if slot * CELL_COUNT + cell != node.killer_action:
                _list(search, ply, slot, cell)
    if not node.left and node.killer_action == PASS:
        move, node.left = search.moves[ply, 0], 1
        move.top, move.bottom, move.action, move.points = node.top, node.bottom, PASS, 0
    return int(node.left)


@jitable
def _list(search: Search, ply: int, slot: int, cell: int) -> None:
    """Clears are to be tried first, then the placements that have done well."""
    node = search.plies[ply]
    move, piece = search.moves[ply, node.left], piece_in(node.hand, slot)
    (move.top, move.bottom), points = place((node.top, node.bottom), piece, cell)
    move.action, move.points = slot * CELL_COUNT + cell, points
    history = search.history[ply, piece * CELL_COUNT + cell]
    move.order = ((points - size_of(piece)) << 32) + (history << 4) + size_of(piece)
    node.left += 1


@jitable
def _misjudge(search: Search, skill: Skill, key: int, first: int) -> None:
    """Shade the root's moves: ties go to the snuggest, and some moves may be overlooked."""
    for index in range(search.plies[0].left):
        move = search.moves[0, index]
        luck = uniform(fold_in(key, move.action))
        ragged = 0 if skill.plain else transitions((move.top, move.bottom))
        move.points += _OVERLOOKED if luck < skill.oversight else 0
        move.points += _TIE_BREAK * (luck - ragged)
        move.order += (1 << 60) * (move.action == first) - ragged


@jitable
def _take_next(search: Search, ply: int) -> Any:
    """Swap the most promising move that is left to the end of the list, and return it."""
    node, moves, best = search.plies[ply], search.moves[ply], 0
    node.left -= 1
    if node.depth > 1 or node.action == PASS:  # sorting all of the last ply would not pay
        for index in range(1, node.left + 1):
            if moves[index].order > moves[best].order:
                best = index
        moves[ACTIONS - 1] = moves[best]
        moves[best] = moves[node.left]
        moves[node.left] = moves[ACTIONS - 1]
    return moves[node.left]
