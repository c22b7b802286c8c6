"""A beam search over every order of the hand, which widens as the outlook gets worse."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.plan import NO_PLAN, then
from ai.planner.exhaustive import richest_plan
from ai.planner.tables import Tables, value
from tilegame.engine.bitboard import (
    CELL_COUNT,
    HALF,
    SIZE,
    WORD,
    Cells,
    after_first,
    any_cell,
    common,
    count,
    first_cell,
    shift_back,
    without,
)
from tilegame.engine.compiler import kernel
from tilegame.engine.jitable import jitable
from tilegame.engine.rules import (
    SLOTS,
    empty_slot,
    fits,
    piece_in,
    place,
    repeats_earlier_slot,
    size_of,
)

# What a cell still in the hand counts for, so that plans that began with different pieces compare.
_RISK_OF_A_CELL = 0.12
_POINTS_OF_A_CELL = 2.2

_NODE = np.dtype(
    [(name, np.int64) for name in ("top", "bottom", "hand", "plan", "points")]
    + [("cost", np.float64)]
)
_EFFORT = np.dtype([("width", np.int64), ("prune_above", np.int64), ("enough", np.float64)])
Nodes = NDArray[Any]


class Effort(NamedTuple):
    """One try at a hand."""

    width: int
    """How many partial plans are kept after each piece."""
    prune_above: int
    """A piece with more places than this is not tried out in the open."""
    enough: float
    """A plan that ends below this log risk is played. Otherwise the next effort is made."""


THOROUGH = (Effort(64, CELL_COUNT, -3.5), Effort(256, CELL_COUNT, math.inf))


class Goal(NamedTuple):
    """What a plan is judged by."""

    for_points: bool = False
    """If not, risk alone counts."""
    future: float = 0.0
    """The share of a board's promise that there is still time to collect."""
    stake: float = 0.0
    """The points that losing would forfeit."""


class Search(NamedTuple):
    tables: Tables
    goal: Goal
    efforts: NDArray[Any]
    beams: Nodes
    """Scratch space, so each thread needs a Search of its own."""


def new_search(tables: Tables, efforts: tuple[Effort, ...], goal: Goal) -> Search:
    beams = np.zeros((SLOTS + 1, max(effort.width for effort in efforts)), _NODE)
    return Search(tables, goal, np.array(list(efforts), _EFFORT), beams)


@jitable
def _between_neighbours(cells: Cells, step: int) -> Cells:
    ahead = (cells[0] << step) & WORD, ((cells[1] << step) & WORD) | (cells[0] >> (HALF - step))
    return common(ahead, shift_back(cells, step))


@jitable
def _candidates(board: Cells, piece: int, prune_above: int) -> Cells:
    """Where to try a piece. If it has many places, those that touch nothing are left out."""
    cells = fits(board, piece)
    if count(cells) <= prune_above:
        return cells
    return without(cells, common(_between_neighbours(cells, 1), _between_neighbours(cells, SIZE)))


@jitable
def _cells_in(hand: int) -> int:
    return size_of(piece_in(hand, 0)) + size_of(piece_in(hand, 1)) + size_of(piece_in(hand, 2))


@jitable
def _cost(search: Search, board: Cells, points: int, cells_left: int) -> float:
    log_risk = value(search.tables.risk, board) + _RISK_OF_A_CELL * cells_left
    if not search.goal.for_points:
        return log_risk
    # Within the hand there is always time to collect on a promise.
    promise = value(search.tables.promise, board) * (1.0 if cells_left else search.goal.future)
    expected_loss = search.goal.stake * math.exp(min(log_risk, 0.0))
    return expected_loss - points - promise - _POINTS_OF_A_CELL * cells_left


@jitable
def _rank(beam: Nodes, size: int, cost: float, board: Cells, hand: int) -> int:
    """Where a node belongs in a beam sorted by cost, or -1 if another order already led to it."""
    rank = size
    while rank > 0 and beam[rank - 1].cost >= cost:
        rank -= 1
        if (beam[rank].top, beam[rank].bottom) == board and beam[rank].hand == hand:
            return -1
    return rank


@jitable
def _extend(search: Search, depth: int, parents: int, width: int, prune_above: int) -> int:
    """Fill the next beam with the best one-move extensions of this one. Returns how many."""
    beam, size, worst = search.beams[depth + 1], 0, math.inf
    for index in range(parents):
        parent = search.beams[depth, index]
        board = parent.top, parent.bottom
        for slot in range(SLOTS):
            piece, hand = piece_in(parent.hand, slot), empty_slot(parent.hand, slot)
            if not piece or repeats_earlier_slot(parent.hand, slot):
                continue
            cells, cells_left = _candidates(board, piece, prune_above), _cells_in(hand)
            while any_cell(cells):
                cell, cells = first_cell(cells), after_first(cells)
                after, points = place(board, piece, cell)
                cost = _cost(search, after, parent.points + points, cells_left)
                rank = _rank(beam, size, cost, after, hand) if cost < worst else -1
                if rank < 0:
                    continue
                size = min(size + 1, width)
                for moved in range(size - 1, rank, -1):
                    beam[moved] = beam[moved - 1]
                node = beam[rank]
                node.top, node.bottom = after
                node.hand, node.points, node.cost = hand, parent.points + points, cost
                node.plan = then(parent.plan, depth, slot * CELL_COUNT + cell)
                if size == width:
                    worst = beam[size - 1].cost
    return size


@jitable
def finish_hand(
    board: Cells, hand: int, search: Search, attempt: int, keep: int
) -> tuple[int, int]:
    """Make one effort, keeping its best few plans. Returns which beam holds them, and how many."""
    root, effort = search.beams[0, 0], search.efforts[attempt]
    root.top, root.bottom = board
    root.hand = hand
    pieces = (piece_in(hand, 0) > 0) + (piece_in(hand, 1) > 0) + (piece_in(hand, 2) > 0)
    size = 1
    for depth in range(pieces):
        width = effort.width if depth < pieces - 1 else keep
        size = _extend(search, depth, size, width, effort.prune_above)
    return pieces, size


@kernel
def search_hand(board: Cells, hand: int, search: Search) -> int:
    """The plan of least cost. It places the whole hand whenever that can be done."""
    best_plan, best_cost = NO_PLAN, math.inf
    for attempt in range(len(search.efforts)):
        depth, plans = finish_hand(board, hand, search, attempt, 1)
        end = search.beams[depth, 0]
        if plans and end.cost < best_cost:
            best_plan, best_cost = end.plan, end.cost
        if (
            plans
            and value(search.tables.risk, (end.top, end.bottom)) < search.efforts[attempt].enough
        ):
            break
    return best_plan if best_plan else richest_plan(board, hand)
