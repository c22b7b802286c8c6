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
_NO_ACTION = PASS
"""None has been found yet. At the root, that is a pass."""
_PLIES = 2 * WHOLE_ROUND + 1
_OVERLOOKED = -1_000.0
_TIE_BREAK = 0.001

_NO_KILLER = 0
_ROUNDING = 1e-9
_TRIED_FIRST = 1 << 60

_PLY = np.dtype(
    [
        ("top", np.int64),  # the board's two words
        ("bottom", np.int64),
        ("hand", np.int64),
        ("other_hand", np.int64),
        ("depth", np.int64),  # moves still to look ahead
        ("action", np.int64),  # the best so far
        ("left", np.int64),  # moves that are listed and not yet tried
        ("all_listed", np.int64),
        ("killer", np.int64),  # the placement that was last best at this ply
        ("killer_action", np.int64),  # that placement as an action here, if it is legal
        ("alpha", np.float64),
        ("beta", np.float64),
    ]
)
_MOVE = np.dtype(
    [
        ("top", np.int64),  # the board after it
        ("bottom", np.int64),
        ("action", np.int64),
        ("order", np.int64),  # the highest is tried first
        ("points", np.float64),
    ]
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
    plies = np.zeros(_PLIES, _PLY)
    moves = np.zeros((_PLIES, ACTIONS), _MOVE)
    history = np.zeros((_PLIES, PIECE_IDS * CELL_COUNT), np.int64)
    return Search(evaluator, plies, moves, history)


@kernel
def best_move(
    board: Bitboard, hand: int, other_hand: int, leads: bool, skill: Skill, search: Search, key: int
) -> tuple[int, float]:
    """The action (or PASS), and its value."""
    _forget_last_search(search)
    action = _NO_ACTION
    worth = 0.0
    nodes = skill.nodes
    pieces = pieces_left(hand) + pieces_left(other_hand)
    deepest = min(skill.depth, max(pieces, 1))
    for depth in range(1, deepest + 1):
        root = search.plies[0]
        _set_position(root, board, hand, other_hand, depth)
        nodes = _alpha_beta(search, skill, leads, key, action, nodes)
        ran_out = nodes < 0
        # An unfinished search tried the last best move first, so any move that it has is no worse.
        if root.action != _NO_ACTION or not ran_out:
            action = root.action
            worth = root.alpha
        if ran_out:
            break
    return action, worth


@jitable
def _forget_last_search(search: Search) -> None:
    for ply in range(_PLIES):
        search.plies[ply].killer = _NO_KILLER
        for placement in range(search.history.shape[1]):
            search.history[ply, placement] = 0


@jitable
def _set_position(node: Any, board: Bitboard, hand: int, other_hand: int, depth: int) -> None:
    node.top, node.bottom = board
    node.hand = hand
    node.other_hand = other_hand
    node.depth = depth


@jitable
def _alpha_beta(
    search: Search, skill: Skill, leads: bool, key: int, last_best: int, nodes: int
) -> int:
    """Leaves its result in the root ply. Returns the nodes left: negative if it ran out."""
    _open_root(search, skill, key, last_best)
    ply = 0
    while True:
        node = search.plies[ply]
        is_cut_off = node.alpha >= node.beta
        if not (is_cut_off or node.left or node.all_listed):
            nodes -= _list_all(search, ply)
        if nodes < 0:
            return nodes

        if is_cut_off or not node.left:
            if ply == 0:
                return nodes
            ply -= 1
            reply = node.alpha
        else:
            move = _take_next(search, ply)
            board = move.top, move.bottom
            hand = node.hand
            depth = node.depth
            if move.action != PASS:
                hand = empty_slot(hand, move.action // CELL_COUNT)
                depth -= 1
            if depth and (can_move(board, node.other_hand) or can_move(board, hand)):
                ply += 1
                child = search.plies[ply]
                _set_position(child, board, node.other_hand, hand, depth)
                child.alpha = move.points - node.beta
                child.beta = move.points - node.alpha
                nodes -= _list_killer(search, ply)
                continue
            mover_leads = leads if ply % 2 == 0 else not leads
            starts_next = not mover_leads
            reply = _estimate_reply(search, skill, board, hand, node.other_hand, starts_next)
        _note_reply(search, ply, reply)


@jitable
def _open_root(search: Search, skill: Skill, key: int, last_best: int) -> None:
    root = search.plies[0]
    root.alpha = -math.inf
    root.beta = math.inf
    root.action = _NO_ACTION
    root.killer_action = _NO_ACTION
    _list_all(search, 0)
    _adjust_root_moves(search, skill, key, last_best)


@jitable
def _estimate_reply(
    search: Search, skill: Skill, board: Bitboard, hand: int, other_hand: int, starts_next: bool
) -> float:
    """Where the search stops: what the opponent should gain on the player who has just moved."""
    reply = 0.0
    if not skill.plain:
        reply = _cells(board, other_hand) - _cells(board, hand)
    if skill.foresight:
        for_the_starter = value(search.evaluator, board)
        reply += -for_the_starter if starts_next else for_the_starter
    return reply


@jitable
def _note_reply(search: Search, ply: int, reply: float) -> None:
    """Keep the move that was tried last at this ply, if it is the best so far."""
    node = search.plies[ply]
    move = search.moves[ply, node.left]
    worth = move.points - reply
    if worth > node.alpha + _ROUNDING:
        node.alpha = worth
        node.action = move.action
        if move.action != PASS:
            slot, cell = divmod(move.action, CELL_COUNT)
            node.killer = piece_in(node.hand, slot) * CELL_COUNT + cell
            search.history[ply, node.killer] += 1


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
    node.left = 0
    node.all_listed = False
    node.action = _NO_ACTION
    node.killer_action = _NO_ACTION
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
    node.left = 0
    node.all_listed = True
    for slot in range(SLOTS):
        piece = piece_in(node.hand, slot)
        if not piece or repeats_earlier_slot(node.hand, slot):
            continue
        cells = fits((node.top, node.bottom), piece)
        while any_cell(cells):
            cell = lsb(cells)
            cells = clear_lsb(cells)
            if slot * CELL_COUNT + cell != node.killer_action:
                _list(search, ply, slot, cell)
    if not node.left and node.killer_action == _NO_ACTION:
        _list_pass(search, ply)
    return int(node.left)


@jitable
def _list_pass(search: Search, ply: int) -> None:
    node = search.plies[ply]
    move = search.moves[ply, 0]
    move.top, move.bottom = node.top, node.bottom
    move.action = PASS
    move.points = 0
    node.left = 1


@jitable
def _list(search: Search, ply: int, slot: int, cell: int) -> None:
    """Clears are to be tried first, then the placements that have done well."""
    node = search.plies[ply]
    move = search.moves[ply, node.left]
    piece = piece_in(node.hand, slot)
    after, points = place((node.top, node.bottom), piece, cell)
    move.top, move.bottom = after
    move.action = slot * CELL_COUNT + cell
    move.points = points
    history = search.history[ply, piece * CELL_COUNT + cell]
    line_bonus = points - size_of(piece)
    move.order = (line_bonus << 32) + (history << 4) + size_of(piece)
    node.left += 1


@jitable
def _adjust_root_moves(search: Search, skill: Skill, key: int, last_best: int) -> None:
    """The last best is tried first, ties go to the snuggest, and some may be overlooked."""
    for index in range(search.plies[0].left):
        move = search.moves[0, index]
        luck = uniform(fold_in(key, move.action))
        ragged = 0 if skill.plain else transitions((move.top, move.bottom))
        if luck < skill.oversight:
            move.points += _OVERLOOKED
        move.points += _TIE_BREAK * (luck - ragged)
        move.order -= ragged
        if move.action == last_best:
            move.order += _TRIED_FIRST


@jitable
def _take_next(search: Search, ply: int) -> Any:
    """Swap the most promising move that is left to the end of the list, and return it."""
    node = search.plies[ply]
    moves = search.moves[ply]
    best = 0
    node.left -= 1
    if node.depth > 1 or node.action == _NO_ACTION:  # sorting all of the last ply would not pay
        for index in range(1, node.left + 1):
            if moves[index].order > moves[best].order:
                best = index
        spare = ACTIONS - 1  # never in use: three different pieces have fewer places than that
        moves[spare] = moves[best]
        moves[best] = moves[node.left]
        moves[node.left] = moves[spare]
    return moves[node.left]
