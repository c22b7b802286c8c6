"""What a coach says of a position and of a move. Screens can load this without Numba."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ai.analysis.reasons import Reason
from tilegame.engine.game import Step
from tilegame.engine.position import Move

_GRADES = (("best", 0.02), ("good", 0.3), ("inaccuracy", 0.7), ("mistake", 1.4))
FATAL_LOSS = 5.0


class Advice(NamedTuple):
    moves: list[Move]
    complete: bool
    """The moves place the whole hand."""
    cost: float
    """Lower is better. Alone it is the risk's log-odds; against an opponent, tens of points."""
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
        return next((name for name, most in _GRADES if self.loss < most), "blunder")

    @property
    def is_error(self) -> bool:
        return self.grade in ("inaccuracy", "mistake", "blunder")


class Judge(Protocol):
    def verdict(self, step: Step) -> Verdict: ...


def percent(risk: float) -> str:
    if risk < 0.001:
        return "<0.1%"
    return f"{risk:.0%}" if 0.095 <= risk < 0.99 or risk == 1 else f"{min(risk, 0.999):.1%}"


def risk_in_words(risk: float) -> str:
    """The gauge and the review both use these."""
    bands = (0.02, "safe"), (0.1, "careful"), (0.3, "risky"), (1, "critical")
    return next((word for limit, word in bands if risk < limit), "lost")
