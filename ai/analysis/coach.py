"""The planner as an adviser: hints, answers for the solver, and the outlook of any position."""

import math
from typing import NamedTuple

from ai.core.plan import moves_of
from ai.planner.beam_search import THOROUGH, Objective, new_search, search_hand
from ai.planner.ntuple import look_up, shipped_network
from tilegame.engine.position import Move, Position


class Advice(NamedTuple):
    moves: list[Move]
    complete: bool
    """The moves place the whole hand."""
    risk: float
    """The evaluator's risk for the board that they leave, or 1 if the hand cannot be placed."""


class Coach:
    """Holds a search's scratch space, so one thread at a time may use it."""

    def __init__(self) -> None:
        self._search = new_search(shipped_network(), THOROUGH, Objective())

    def advise(self, position: Position) -> Advice:
        """The best way to play what is left of the hand. An empty hand needs no moves."""
        moves = moves_of(
            search_hand(position.board, position.hand, self._search) if position.hand else 0
        )
        for move in moves:
            position = position.after(move)
        if position.hand:
            return Advice(moves, False, 1.0)
        log_risk = look_up(self._search.network.risk, position.board)
        # Kept under 1, which means a certain loss.
        return Advice(moves, True, min(math.exp(min(log_risk, 0)), 0.99))
