"""The planner as an agent: one that plays to last, and one that plays a match for points."""

from ai.compiled import CompiledAgent
from ai.planner.danger import new_odds
from ai.planner.search import THOROUGH, Goal, new_search, search_hand
from ai.planner.survival import EFFORTS, Survival, safest_plan
from ai.planner.tables import tables_of
from ai.weights import Weights
from tilegame.engine.bitboard import Cells
from tilegame.engine.jitable import jitable
from tilegame.engine.position import Position

PROMISE_DISCOUNT = 0.9
_STAKE_A_ROUND = 10.0
_MOST_AT_STAKE = 150.0


@jitable
def plan_hand(board: Cells, hand: int, survival: Survival, noise: int) -> int:
    return safest_plan(board, hand, survival)


def match_goal(rounds_to_come: int) -> Goal:
    """As a match runs out there is less time to collect on a promise, and less to lose."""
    future = PROMISE_DISCOUNT * (1 - 0.3**rounds_to_come)
    return Goal(True, future, min(_STAKE_A_ROUND * rounds_to_come, _MOST_AT_STAKE))


class Planner(CompiledAgent):
    def __init__(self, model: Weights, source: str = "") -> None:
        self._tables = tables_of(model)
        super().__init__("planner", plan_hand, source)

    def new_data(self) -> Survival:
        # An agent is not told the deal. The weights only rank hands that are all very rare.
        return Survival(new_search(self._tables, EFFORTS, Goal()), new_odds("classic"))

    def decide(self, position: Position) -> int:
        return safest_plan(position.board, position.hand, self._data)


class MatchPlanner(Planner):
    """Its goal changes from round to round, so it plays through `choose` and not in bulk."""

    in_bulk = False

    def __init__(self, model: Weights, rounds: int, source: str = "") -> None:
        self._rounds = rounds
        super().__init__(model, source)
        self._search = new_search(self._tables, THOROUGH, Goal())

    def decide(self, position: Position) -> int:
        goal = match_goal(max(0, self._rounds - position.round))
        return search_hand(position.board, position.hand, self._search._replace(goal=goal))
