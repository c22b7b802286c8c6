"""Judges each move of a game by what the player could see when making it.

A move is as good as the best way to finish the hand after it. Later hands play no part, so bad
luck is never blamed on the player.
"""

import heapq
from array import array
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from tilegame.engine.game import Game

if TYPE_CHECKING:  # the screens import this module before Numba is loaded
    from ai.analysis.coach import Coach

_WORST_MOVES = 5
_MISTAKE_RATIO = 1.5


class Verdict(NamedTuple):
    risk: float
    """After the move, with the rest of the hand placed as well as it can be."""
    best_risk: float
    """After the best move there was."""

    @property
    def fatal(self) -> bool:
        """The hand could have been placed in full before this move, and not after it."""
        return self.risk == 1 and self.best_risk < 1

    @property
    def mistake(self) -> bool:
        return self.fatal or self.risk >= _MISTAKE_RATIO * self.best_risk


class Review:
    """Verdicts on a game's first moves. `judge` adds to them until all are judged."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.risks, self._best_risks = array("d"), array("d")
        self._worst: list[tuple[bool, float, int]] = []

    def judge(self, coach: "Coach") -> Iterator[None]:
        """Yields after each move, so that the caller can draw or give up."""
        best = None
        for index, step in enumerate(self.game.steps()):
            if best is None:
                best = coach.advise(step.before).risk
            risk = coach.advise(step.before.after(step.move)).risk  # before any new hand
            verdict = Verdict(risk, min(best, risk))
            self._best_risks.append(verdict.best_risk)
            self.risks.append(risk)
            if verdict.mistake:
                entry = verdict.fatal, verdict.risk - verdict.best_risk, index
                self._worst = heapq.nlargest(_WORST_MOVES, [*self._worst, entry])
            best = None if step.ends_round else risk
            yield

    def verdict(self, index: int) -> Verdict | None:
        if index >= len(self.risks):
            return None
        return Verdict(self.risks[index], self._best_risks[index])

    @property
    def worst_moves(self) -> list[int]:
        """The indexes of the mistakes that added most risk, in the order played."""
        return sorted(index for *_, index in self._worst)
