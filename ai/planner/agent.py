"""The agents that judge boards by the n-tuple network: one move ahead, or over the whole hand."""

import math
from typing import NamedTuple

from ai.agent import Explanation
from ai.core.compiled_agent import CompiledAgent
from ai.core.plan import NO_PLAN, moves_of, plan_of
from ai.core.weights import Floats, Weights
from ai.planner.beam_search import (
    RISK_OF_A_CELL,
    THOROUGH,
    BeamStage,
    Objective,
    Search,
    new_search,
    search_hand,
)
from ai.planner.danger import danger_workspace
from ai.planner.ntuple import look_up, network_of, value
from ai.planner.survival import STAGES, Survival, safest_plan
from tilegame.engine.bitboard import CELL_COUNT, Bitboard, any_cell, clear_lsb, lsb
from tilegame.engine.position import Move, Position
from tilegame.engine.rng import fold_in, uniform
from tilegame.engine.rules import SLOTS, fits, piece_in, place, size_of
from tilegame.jit.markers import jitable

BONUS_DISCOUNT = 0.9
_PENALTY_A_ROUND = 10.0
_LARGEST_PENALTY = 150.0


class OneMove(NamedTuple):
    risk: Floats
    noise: float


@jitable
def safest_move(board: Bitboard, hand: int, round_number: int, data: OneMove, key: int) -> int:
    """The move whose afterstate has the least log risk, with a credit for a large piece."""
    best_plan = NO_PLAN
    least = math.inf
    for slot in range(SLOTS):
        piece = piece_in(hand, slot)
        cells = fits(board, piece)
        while any_cell(cells):
            cell = lsb(cells)
            cells = clear_lsb(cells)
            action = slot * CELL_COUNT + cell
            cost = value(data.risk, place(board, piece, cell)[0]) - RISK_OF_A_CELL * size_of(piece)
            if data.noise:
                cost += data.noise * uniform(fold_in(key, action))
            if cost < least:
                best_plan = plan_of(action)
                least = cost
    return best_plan


class NTupleAgent(CompiledAgent):
    """`noise` is the most by which it misjudges a board's log risk."""

    def __init__(self, model: Weights, source: str = "", noise: float = 0.0) -> None:
        self._one_move = OneMove(network_of(model).risk, float(noise))
        super().__init__("n-tuple", safest_move, source)

    def new_data(self) -> OneMove:
        return self._one_move

    def q_values(self, position: Position) -> dict[Move, float]:
        """Without any misjudgement."""
        values = {}
        for move in position.legal_moves():
            credit = RISK_OF_A_CELL * position.piece(move.slot).size
            values[move] = credit - look_up(self._one_move.risk, position.after(move).board)
        return values


class _PlanningAgent(CompiledAgent):
    rarely_loses = True

    def explain(self, position: Position) -> Explanation:
        return Explanation(plan=moves_of(self.plan(position)) if position.hand else None)


class Planner(_PlanningAgent):
    """Plays to last."""

    def __init__(self, model: Weights, source: str = "") -> None:
        self._network = network_of(model)
        super().__init__("planner", safest_plan, source)

    def new_data(self) -> Survival:
        # An agent is not told the deal. The weights only rank hands that are all very rare.
        return Survival(new_search(self._network, STAGES, Objective()), danger_workspace("classic"))


class ForPoints(NamedTuple):
    search: Search
    last_round: int


@jitable
def match_objective(rounds_to_come: int) -> Objective:
    """As a match runs out there is less time to collect a bonus, and less to lose."""
    discount = BONUS_DISCOUNT * (1 - 0.3 ** min(rounds_to_come, 40))
    return Objective(True, discount, min(_PENALTY_A_ROUND * rounds_to_come, _LARGEST_PENALTY))


@jitable
def plan_for_points(
    board: Bitboard, hand: int, round_number: int, data: ForPoints, key: int
) -> int:
    network, _, stages, beams = data.search
    objective = match_objective(max(0, data.last_round - round_number))
    return search_hand(board, hand, Search(network, objective, stages, beams))


class MatchPlanner(_PlanningAgent):
    """Plays a match for points. `ambition` is the share of a board's bonus value that it sees."""

    def __init__(
        self,
        model: Weights,
        rounds: int,
        source: str = "",
        stages: tuple[BeamStage, ...] = THOROUGH,
        ambition: float = 1.0,
    ) -> None:
        self._network = network_of(model)
        self._rounds = rounds
        self._stages = stages
        self._network.bonus_value[:] *= ambition
        super().__init__("planner", plan_for_points, source)

    def new_data(self) -> ForPoints:
        return ForPoints(new_search(self._network, self._stages, Objective()), self._rounds)
