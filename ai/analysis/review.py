"""A whole game, judged move by move: its accuracy, its worst moves and the habits behind them."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Self

from ai.analysis.reasons import HABITS
from ai.analysis.verdict import Judge, Verdict
from tilegame.engine.duel import Duel
from tilegame.engine.game import Game, Step
from tilegame.engine.position import Move, Position
from tilegame.modes.session import Session

_WORST_MOVES, _HABITS = 5, 2


class Review:
    """`judge` adds verdicts one by one, while another thread may read those so far."""

    def __init__(self, game: Game | Duel, opponent: Game | None = None, in_play: bool = False):
        """`opponent` is the other board of a match."""
        self.game = game
        self.opponent = opponent
        self.moves = len(game.actions)
        """How many are judged. A verdict on a hand that is still held would give its plan away."""
        if in_play and isinstance(game, Game) and not game.over:
            self.moves = game.round_start(self.moves)
        self.verdicts: list[Verdict] = []
        self.grades = Counter[str]()
        self.blunders: list[Position] = []
        """The positions in which a fatal move was played."""
        self._worst: list[tuple[float, int]] = []
        self._cost_of_habit: dict[str, float] = {}
        self._accuracy_sum, self._choices = 0.0, 0

    @classmethod
    def of(cls, session: Session) -> Self:
        return cls(session.game, session.other_board, in_play=not session.outcome)

    def new_coach(self, model: Path | None = None) -> Judge:
        from ai.analysis.coach import DuelCoach, MatchCoach, SoloCoach  # this loads Numba

        dealer = self.game.dealer
        if isinstance(self.game, Duel):
            return DuelCoach(dealer.last_round or 0)
        if self.opponent and dealer.last_round:
            return MatchCoach(dealer.last_round)
        return SoloCoach(dealer.deal, model)

    def judge(self, coach: Judge) -> Iterator[None]:
        """Yields after each move, so that the caller can draw or give up."""
        for index, step in enumerate(islice(self.game.steps(), self.moves)):
            verdict = coach.verdict(step)
            self.verdicts.append(verdict)
            if self.player_of(index) == 0:
                self._count(index, step, verdict)
            yield

    def _count(self, index: int, step: Step, verdict: Verdict) -> None:
        self.grades[verdict.grade] += 1
        if not verdict.forced:
            self._accuracy_sum += 100 * math.exp(-verdict.loss)
            self._choices += 1
        if verdict.fatal:
            self.blunders.append(step.before)
        if verdict.reason:
            self._worst = heapq.nlargest(_WORST_MOVES, [*self._worst, (verdict.loss, index)])
            costs, kind = self._cost_of_habit, verdict.reason.kind
            self._cost_of_habit = costs | {kind: costs.get(kind, 0) + verdict.loss}

    @property
    def done(self) -> bool:
        return len(self.verdicts) == self.moves

    def player_of(self, index: int) -> int:
        return self.game.turns[index].player if isinstance(self.game, Duel) else 0

    def position_at(self, index: int) -> Position:
        """Before a move, as its player saw it. One past the last move is the end."""
        if isinstance(self.game, Duel):
            turns = self.game.turns
            return turns[index].step.before if index < len(turns) else self.game.state.first
        return self.game.position_after(index)

    def verdict(self, index: int) -> Verdict | None:
        return self.verdicts[index] if index < len(self.verdicts) else None

    @property
    def accuracy(self) -> float | None:
        """The first player's, from 0 to 100. Moves in a hand that was already lost do not count."""
        return self._accuracy_sum / self._choices if self._choices else None

    @property
    def worst_moves(self) -> list[int]:
        """In the order played."""
        return sorted(index for _, index in self._worst)

    @property
    def habits(self) -> list[str]:
        costs = Counter(
            {kind: cost for kind, cost in self._cost_of_habit.items() if kind != "other"}
        )
        return [HABITS[kind] for kind, _ in costs.most_common(_HABITS)]

    def leads(self) -> list[int]:
        """The first player's lead after each move, or nothing in a solo game."""
        if isinstance(self.game, Duel):
            return self.game.leads()
        return match_leads(self.game, self.opponent) if self.opponent else []

    def as_dict(self) -> dict[str, Any]:
        steps = zip(self.game.steps(), self.verdicts, strict=False)
        moves = [self._move_as_dict(n, step, verdict) for n, (step, verdict) in enumerate(steps)]
        leads = self.leads()
        lost = {"lead_lost": lead_lost(leads)} if leads else {}
        return {"accuracy": self.accuracy, "habits": self.habits, **lost, "review": moves}

    def _move_as_dict(self, index: int, step: Step, verdict: Verdict) -> dict[str, Any]:
        def written(move: Move) -> list[str | int]:
            return [step.before.piece(move.slot).name, move.row, move.col]

        return {
            "player": self.player_of(index),
            "move": written(step.move),
            "risk": verdict.risk,
            "best_risk": verdict.best_risk,
            "points_lost": verdict.points_lost,
            "best_move": written(verdict.best_move),
            "grade": verdict.grade,
            "reason": verdict.reason and verdict.reason.text,
        }


def match_leads(own: Game, other: Game) -> list[int]:
    """After each move of both sides. A side that has stopped keeps its score."""
    scores = [[game.start.score, *(s.after.score for s in game.steps())] for game in (own, other)]
    ours, theirs = (each + each[-1:] * (max(map(len, scores)) - len(each)) for each in scores)
    return [a - b for a, b in zip(ours[1:], theirs[1:], strict=True)]


def lead_lost(leads: list[int]) -> int | None:
    """The index of the move from which the first player was behind for good."""
    if not leads or leads[-1] >= 0:
        return None
    return next((n + 1 for n in reversed(range(len(leads))) if leads[n] >= 0), 0)
