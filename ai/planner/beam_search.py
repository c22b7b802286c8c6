"""A beam search over every order of the hand, which widens as the outlook gets worse."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.core.plan import NO_PLAN, then
from ai.planner.exhaustive import max_score_plan
from ai.planner.ntuple import NTupleNetwork, value
from tilegame.engine.bitboard import (
    CELL_COUNT,
    HALF,
    SIZE,
    WORD,
    Bitboard,
    any_cell,
    clear_lsb,
    intersection,
    lsb,
    popcount,
    shift_back,
    without,
)
from tilegame.engine.rules import (
    SLOTS,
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

# What a cell still in the hand counts for, so that plans that began with different pieces compare.
RISK_OF_A_CELL = 0.12
_POINTS_OF_A_CELL = 2.2

_NODE = np.dtype(
    [(name, np.int64) for name in ("top", "bottom", "hand", "plan", "points")]
    + [("cost", np.float64)]
)
_STAGE = np.dtype([("width", np.int64), ("prune_above", np.int64), ("enough", np.float64)])
Nodes = NDArray[Any]


class BeamStage(NamedTuple):
    """One try at a hand, each wider than the last."""

    width: int
    """How many partial plans are kept after each piece."""
    prune_above: int
    """A piece with more places than this is not tried out in the open."""
    enough: float
    """A plan that ends below this log risk is played. Otherwise the next stage is tried."""


THOROUGH = (BeamStage(64, CELL_COUNT, -3.5), BeamStage(256, CELL_COUNT, math.inf))


class Objective(NamedTuple):
    """What a plan is judged by."""

    for_points: bool = False
    """If not, risk alone counts."""
    discount: float = 0.0
    """The share of a board's bonus value that there is still time to collect."""
    loss_penalty: float = 0.0
    """The points that losing would forfeit."""


class Search(NamedTuple):
    network: NTupleNetwork
    objective: Objective
    stages: NDArray[Any]
    beams: Nodes
    """Scratch space, so each thread needs a Search of its own."""


def new_search(
    network: NTupleNetwork, stages: tuple[BeamStage, ...], objective: Objective
) -> Search:
    beams = np.zeros((SLOTS + 1, max(stage.width for stage in stages)), _NODE)
    return Search(network, objective, np.array(list(stages), _STAGE), beams)


@jitable
def _between_neighbours(cells: Bitboard, step: int) -> Bitboard:
    ahead = (cells[0] << step) & WORD, ((cells[1] << step) & WORD) | (cells[0] >> (HALF - step))
    return intersection(ahead, shift_back(cells, step))


@jitable
def _candidates(board: Bitboard, piece: int, prune_above: int) -> Bitboard:
    """Where to try a piece. If it has many places, those that touch nothing are left out."""
    cells = fits(board, piece)
    if popcount(cells) <= prune_above:
        return cells
    return without(
        cells, intersection(_between_neighbours(cells, 1), _between_neighbours(cells, SIZE))
    )


@jitable
def _cells_in(hand: int) -> int:
    return size_of(piece_in(hand, 0)) + size_of(piece_in(hand, 1)) + size_of(piece_in(hand, 2))


@jitable
def _cost(search: Search, board: Bitboard, points: int, cells_left: int) -> float:
    log_risk = value(search.network.risk, board) + RISK_OF_A_CELL * cells_left
    if not search.objective.for_points:
        return log_risk
    # Within the hand there is always time to collect the bonus.
    bonus_value = value(search.network.bonus_value, board) * (
        1.0 if cells_left else search.objective.discount
    )
    expected_loss = search.objective.loss_penalty * math.exp(min(log_risk, 0.0))
    return expected_loss - points - bonus_value - _POINTS_OF_A_CELL * cells_left


@jitable
def _rank(beam: Nodes, size: int, cost: float, board: Bitboard, hand: int) -> int:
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
                cell, cells = lsb(cells), clear_lsb(cells)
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
    board: Bitboard, hand: int, search: Search, attempt: int, keep: int
) -> tuple[int, int]:
    """Run one stage, keeping its best few plans. Returns which beam holds them, and how many."""
    root, stage = search.beams[0, 0], search.stages[attempt]
    root.top, root.bottom = board
    root.hand = hand
    pieces = pieces_left(hand)
    size = 1
    for depth in range(pieces):
        width = stage.width if depth < pieces - 1 else keep
        size = _extend(search, depth, size, width, stage.prune_above)
    return pieces, size


@kernel
def search_hand(board: Bitboard, hand: int, search: Search) -> int:
    """The plan of least cost. It places the whole hand whenever that can be done."""
    best_plan, best_cost = NO_PLAN, math.inf
    for attempt in range(len(search.stages)):
        depth, plans = finish_hand(board, hand, search, attempt, 1)
        end = search.beams[depth, 0]
        if plans and end.cost < best_cost:
            best_plan, best_cost = end.plan, end.cost
        if (
            plans
            and value(search.network.risk, (end.top, end.bottom)) < search.stages[attempt].enough
        ):
            break
    return best_plan if best_plan else max_score_plan(board, hand)
