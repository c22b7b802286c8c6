"""What a coach says of a position and of a move. Screens can load this without Numba."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ai.analysis.reasons import Reason
from tilegame.engine.game import Step
from tilegame.engine.position import Move, Position

_GRADES = {"best": 0.02, "good": 0.3, "inaccuracy": 0.7, "mistake": 1.4}
"""Each with the loss that it stays under. More is a blunder."""
ERRORS = "inaccuracy", "mistake", "blunder"
FATAL_LOSS = 5.0
POINTS_A_LOSS = 10
_RISK_WORDS = {"safe": 0.02, "careful": 0.1, "risky": 0.3, "critical": 1}


def risk_cost(risk: float) -> float:
    """Five times the square root of the hazard.

    A ratio alone would make much of a tiny risk's rise, and a difference alone would pass over a
    safe board that is made unsafe. The root lies between the two.
    """
    return 5 * math.sqrt(-math.log1p(-risk))


class Advice(NamedTuple):
    moves: list[Move]
    complete: bool
    """The moves place the whole hand."""
    cost: float
    """Lower is better. Alone it is the `risk_cost`; against an opponent, tens of points."""
    risk: float | None = None


class Verdict(NamedTuple):
    loss: float
    """The move's cost less that of the best move."""
    best_move: Move
    reason: Reason | None = None
    then: Sequence[Move] = ()
    """After an error, the moves that would have followed the best one."""
    risk: float | None = None
    best_risk: float | None = None
    points_lost: float | None = None
    fatal: bool = False
    """The hand could be placed in full before this move, and not after it."""
    forced: bool = False
    """No move could have placed the hand."""

    @property
    def grade(self) -> str:
        if self.forced:
            return "forced"
        if self.shows_no_loss:
            return "best"
        for name, limit in _GRADES.items():
            if self.loss < limit:
                return name
        return "blunder"

    @property
    def shows_no_loss(self) -> bool:
        """In the figures that the player sees. No other move is then offered as better."""
        if self.risk is not None and self.best_risk is not None:
            return percent(self.risk) == percent(self.best_risk)
        return round(self.points_lost or 0) == 0

    @property
    def is_error(self) -> bool:
        return self.grade in ERRORS

    @property
    def has_better(self) -> bool:
        return self.grade not in ("best", "forced")


class Coach(Protocol):
    def advise(self, position: Position) -> Advice: ...

    def explain(self, position: Position, plan: Sequence[Move]) -> Reason:
        """Why the first move of a plan that it has advised is good."""

    def verdict(self, step: Step) -> Verdict: ...


def percent(risk: float) -> str:
    if risk < 0.001:
        return "<0.1%"
    if 0.095 <= risk < 0.99 or risk == 1:
        return f"{risk:.0%}"
    return f"{min(risk, 0.999):.1%}"


def risk_in_words(risk: float) -> str:
    """The gauge and the review both use these."""
    return next((word for word, limit in _RISK_WORDS.items() if risk < limit), "lost")
