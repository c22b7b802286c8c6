"""The search that plays to last: the beam's best plans, checked against every next hand.

The n-tuple network learned from one piece at a time, so it underrates a board that has room for two
`square3` but not for three. Nearly all of the few games that it loses are lost that way.
"""

import math
from typing import NamedTuple

from ai.core.plan import NO_PLAN
from ai.planner.beam_search import BeamStage, Search, finish_hand
from ai.planner.danger import DangerWorkspace, danger
from ai.planner.exhaustive import max_score_plan
from tilegame.engine.bitboard import CELL_COUNT, Bitboard
from tilegame.jit.markers import jitable

STAGES = (BeamStage(2, 6, -6.3), BeamStage(16, 20, -5.0), BeamStage(128, CELL_COUNT, math.inf))

# The chance of losing after the next hand falls far faster than the network's risk does.
_STEEPNESS = 2.2
_OFFSET = -1.0


class Survival(NamedTuple):
    search: Search
    workspace: DangerWorkspace


@jitable
def _chance_of_losing_later(log_risk: float) -> float:
    return math.exp(_STEEPNESS * log_risk + _OFFSET)


@jitable
def safest_plan(board: Bitboard, hand: int, round_number: int, survival: Survival, key: int) -> int:
    search = survival.search
    best_plan = NO_PLAN
    least_chance = math.inf
    for attempt in range(len(search.stages)):
        stage = search.stages[attempt]
        depth, plans = finish_hand(board, hand, search, attempt, stage.width)
        for rank in range(plans):
            end = search.beams[depth, rank]
            later = _chance_of_losing_later(end.cost)
            if later >= least_chance:
                break
            chance = later + danger((end.top, end.bottom), survival.workspace)
            if chance < least_chance:
                best_plan = end.plan
                least_chance = chance
        if least_chance < _chance_of_losing_later(stage.enough):
            break
    return best_plan if best_plan else max_score_plan(board, hand)
