"""A beam search over every order of the hand, which widens as the outlook gets worse.

Only `_extend` is a kernel. From Python, the loops round it run as they are, since compiling those
too would double the wait for a first hint.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.core.plan import NO_PLAN, then
from ai.planner.exhaustive import max_score_plan
from ai.planner.ntuple import NTupleNetwork, look_up, value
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

_DUPLICATE = -1

_NODE = np.dtype(
    [
        ("top", np.int64),  # the board's two words
        ("bottom", np.int64),
        ("hand", np.int64),  # what is left of it
        ("plan", np.int64),  # the moves that led here
        ("points", np.int64),
        ("cost", np.float64),
    ]
)
_STAGE = np.dtype([("width", np.int64), ("prune_above", np.int64), ("enough", np.float64)])
Nodes = NDArray[Any]


class BeamStage(NamedTuple):
    """One try at a hand, each wider than the last."""

    width: int
    """How many partial plans are kept after each piece."""
    prune_above: int
    """A piece with more places than this skips those that lie between four others."""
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
    """The cells that have one of the set a step before them, and one a step after."""
    top, bottom = cells
    carried = top >> (HALF - step)
    ahead = (top << step) & WORD, ((bottom << step) & WORD) | carried
    return intersection(ahead, shift_back(cells, step))


@jitable
def _candidates(board: Bitboard, piece: int, prune_above: int) -> Bitboard:
    """Where to try a piece. If it has many places, those between four others are left out.

    Such a place touches no tile. Rows run on into each other here, so it may touch a side wall.
    """
    cells = fits(board, piece)
    if popcount(cells) <= prune_above:
        return cells
    free_across = _between_neighbours(cells, 1)
    free_down = _between_neighbours(cells, SIZE)
    return without(cells, intersection(free_across, free_down))


@jitable
def _cells_in(hand: int) -> int:
    return size_of(piece_in(hand, 0)) + size_of(piece_in(hand, 1)) + size_of(piece_in(hand, 2))


@jitable
def _cost(search: Search, board: Bitboard, points: int, cells_left: int) -> float:
    log_risk = value(search.network.risk, board) + RISK_OF_A_CELL * cells_left
    if not search.objective.for_points:
        return log_risk
    bonus_value = value(search.network.bonus_value, board)
    if not cells_left:  # within the hand there is always time to collect the bonus
        bonus_value *= search.objective.discount
    expected_loss = search.objective.loss_penalty * math.exp(min(log_risk, 0.0))
    return expected_loss - points - bonus_value - _POINTS_OF_A_CELL * cells_left


@jitable
def _rank(beam: Nodes, size: int, cost: float, board: Bitboard, hand: int) -> int:
    """Where a node belongs in a beam sorted by cost, unless another order already led to it.

    An order that leads to the same board at another cost has scored other points, so it is kept.
    """
    rank = size
    while rank > 0 and beam[rank - 1].cost >= cost:
        rank -= 1
        other = beam[rank]
        if other.cost == cost and (other.top, other.bottom) == board and other.hand == hand:
            return _DUPLICATE
    return rank


@jitable
def _make_room(beam: Nodes, size: int, rank: int) -> None:
    """Move the nodes from this rank on down by one. In a full beam, the worst drops out."""
    for moved in range(size - 1, rank, -1):
        beam[moved] = beam[moved - 1]


@kernel
def _extend(search: Search, depth: int, parents: int, width: int, prune_above: int) -> int:
    """Fill the next beam with the best one-move extensions of this one. Returns how many."""
    size = 0
    for index in range(parents):
        parent = search.beams[depth, index]
        for slot in range(SLOTS):
            if piece_in(parent.hand, slot) and not repeats_earlier_slot(parent.hand, slot):
                size = _try_piece(search, depth, parent, slot, size, width, prune_above)
    return size


@jitable
def _try_piece(
    search: Search, depth: int, parent: Any, slot: int, size: int, width: int, prune_above: int
) -> int:
    """Offer each place of one piece to the next beam. Returns that beam's new size."""
    beam = search.beams[depth + 1]
    board = parent.top, parent.bottom
    piece = piece_in(parent.hand, slot)
    hand = empty_slot(parent.hand, slot)
    cells_left = _cells_in(hand)
    cells = _candidates(board, piece, prune_above)
    while any_cell(cells):
        cell = lsb(cells)
        cells = clear_lsb(cells)
        after, points = place(board, piece, cell)
        points += parent.points
        cost = _cost(search, after, points, cells_left)
        if size == width and cost >= beam[size - 1].cost:
            continue
        rank = _rank(beam, size, cost, after, hand)
        if rank == _DUPLICATE:
            continue
        size = min(size + 1, width)
        _make_room(beam, size, rank)
        node = beam[rank]
        node.top, node.bottom = after
        node.hand = hand
        node.points = points
        node.cost = cost
        node.plan = then(parent.plan, depth, slot * CELL_COUNT + cell)
    return size


@jitable
def finish_hand(
    board: Bitboard, hand: int, search: Search, attempt: int, keep: int
) -> tuple[int, int]:
    """Run one stage, keeping its best few plans. Returns which beam holds them, and how many."""
    root = search.beams[0, 0]
    stage = search.stages[attempt]
    root["top"], root["bottom"] = board
    root["hand"] = hand
    pieces = pieces_left(hand)
    size = 1
    for depth in range(pieces):
        width = stage["width"] if depth < pieces - 1 else keep
        size = _extend(search, depth, size, width, stage["prune_above"])
    return pieces, size


@jitable
def search_hand(board: Bitboard, hand: int, search: Search) -> int:
    """The plan of least cost. It places the whole hand whenever that can be done."""
    best_plan = NO_PLAN
    best_cost = math.inf
    for attempt in range(len(search.stages)):
        depth, plans = finish_hand(board, hand, search, attempt, 1)
        if not plans:
            continue
        end = search.beams[depth, 0]
        if end["cost"] < best_cost:
            best_plan = int(end["plan"])
            best_cost = end["cost"]
        log_risk = look_up(search.network.risk, (end["top"], end["bottom"]))
        if log_risk < search.stages[attempt]["enough"]:
            break
    return best_plan if best_plan else max_score_plan(board, hand)
