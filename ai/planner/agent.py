"""The planner as an agent: one that plays to last, and one that plays a match for points."""

from ai.core.compiled_agent import CompiledAgent
from ai.core.weights import Weights
from ai.planner.beam_search import THOROUGH, Objective, new_search, search_hand
from ai.planner.danger import danger_workspace
from ai.planner.ntuple import network_of
from ai.planner.survival import STAGES, Survival, safest_plan
from tilegame.engine.bitboard import Bitboard
from tilegame.engine.position import Position
from tilegame.jit.markers import jitable

BONUS_DISCOUNT = 0.9
_STAKE_A_ROUND = 10.0
_MOST_AT_STAKE = 150.0


@jitable
def plan_hand(board: Bitboard, hand: int, survival: Survival, key: int) -> int:
    return safest_plan(board, hand, survival)


def match_objective(rounds_to_come: int) -> Objective:
    """As a match runs out there is less time to collect on a promise, and less to lose."""
    discount = BONUS_DISCOUNT * (1 - 0.3**rounds_to_come)
    return Objective(True, discount, min(_STAKE_A_ROUND * rounds_to_come, _MOST_AT_STAKE))


class Planner(CompiledAgent):
    def __init__(self, model: Weights, source: str = "") -> None:
        self._network = network_of(model)
        super().__init__("planner", plan_hand, source)

    def new_data(self) -> Survival:
        # An agent is not told the deal. The weights only rank hands that are all very rare.
        return Survival(new_search(self._network, STAGES, Objective()), danger_workspace("classic"))

    def decide(self, position: Position) -> int:
        return safest_plan(position.board, position.hand, self._data)


class MatchPlanner(Planner):
    """Its goal changes from round to round, so it plays through `choose` and not in bulk."""

    in_bulk = False

    def __init__(self, model: Weights, rounds: int, source: str = "") -> None:
        self._rounds = rounds
        super().__init__(model, source)
        self._search = new_search(self._network, THOROUGH, Objective())

    def decide(self, position: Position) -> int:
        objective = match_objective(max(0, self._rounds - position.round))
        return search_hand(
            position.board, position.hand, self._search._replace(objective=objective)
        )
