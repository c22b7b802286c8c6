"""A whole game, judged move by move: each player's accuracy, errors and habits."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ai.analysis.accuracy import MOST_LOSS, accuracy_of, played_like
from ai.analysis.reasons import HABITS
from ai.analysis.verdict import Coach, Verdict
from tilegame.engine.game import Step
from tilegame.engine.position import Move, Position
from tilegame.modes.session import Session

_WORST_MOVES = 5
_HABITS = 2


def new_coach(session: Session, model: Path | None = None) -> Coach:
    from ai.analysis.coach import DuelCoach, MatchCoach, SoloCoach  # this loads Numba

    dealer = session.game.dealer
    if session.measure == "lead":
        return DuelCoach(dealer.last_round or 0)
    if session.measure == "points":
        return MatchCoach(dealer.last_round or 0)
    return SoloCoach(dealer.deal, model)


class Tally:
    """One player's verdicts. Another thread may read it while they are added."""

    def __init__(self, measure: str) -> None:
        self._measure = measure
        self.grades = Counter[str]()
        self.errors: list[tuple[int, Verdict]] = []
        """Each with its move's index."""
        self._total_loss = 0.0
        self._choices = 0

    def add(self, index: int, verdict: Verdict) -> None:
        self.grades[verdict.grade] += 1
        if not verdict.forced:  # a move in a hand that was already lost does not count
            self._total_loss += min(verdict.loss, MOST_LOSS[self._measure])
            self._choices += 1
        if verdict.is_error:
            self.errors.append((index, verdict))

    @property
    def mean_loss(self) -> float | None:
        return self._total_loss / self._choices if self._choices else None

    @property
    def accuracy(self) -> float | None:
        return None if self.mean_loss is None else accuracy_of(self.mean_loss, self._measure)

    @property
    def played_like(self) -> str | None:
        return None if self.accuracy is None else played_like(self.accuracy, self._measure)

    @property
    def worst_moves(self) -> list[int]:
        """In the order played."""
        worst_first = sorted(self.errors, key=lambda error: error[1].loss, reverse=True)
        return sorted(index for index, _ in worst_first[:_WORST_MOVES])

    @property
    def habits(self) -> list[str]:
        costs: dict[str, float] = {}
        for _, verdict in list(self.errors):
            if verdict.reason and verdict.reason.kind in HABITS:
                costs[verdict.reason.kind] = costs.get(verdict.reason.kind, 0) + verdict.loss
        dearest_first = sorted(costs, key=costs.__getitem__, reverse=True)
        return [HABITS[kind] for kind in dearest_first[:_HABITS]]

    def as_dict(self) -> dict[str, Any]:
        return {
            "accuracy": self.accuracy,
            "played_like": self.played_like,
            "habits": self.habits,
            "worst_moves": self.worst_moves,
        }


class Review:
    """`judge` adds verdicts one by one, while another thread may read those so far."""

    def __init__(self, session: Session, in_play: bool | None = None) -> None:
        """By default, a game is in play until it has an outcome."""
        self.session = session
        self.game = session.game
        self.length = len(self.game.actions)
        self.moves = self.length
        """How many are judged. A verdict on a hand that is still held would give its plan away."""
        if in_play is None:
            in_play = not session.outcome
        if in_play and not self.game.over:
            self.moves = self.game.round_start(self.length)
        self.verdicts: list[Verdict] = []
        self.tallies = [Tally(session.measure) for _ in session.names]
        self.blunders: list[Position] = []
        """The positions in which a fatal move was played."""

    def judge(self, coach: Coach) -> Iterator[None]:
        """Yields after each move, so that the caller can draw or give up."""
        for index, step in enumerate(islice(self.game.steps(), self.moves)):
            verdict = coach.verdict(step)
            self.tallies[self.game.player_of(index)].add(index, verdict)
            if verdict.fatal:
                self.blunders.append(step.before)
            self.verdicts.append(verdict)
            yield

    def judge_all(self) -> "Review":
        for _ in self.judge(new_coach(self.session)):
            pass
        return self

    @property
    def done(self) -> bool:
        return len(self.verdicts) == self.moves

    def verdict(self, index: int) -> Verdict | None:
        return self.verdicts[index] if index < len(self.verdicts) else None

    @property
    def accuracy(self) -> float | None:
        """The first player's."""
        return self.tallies[0].accuracy

    @property
    def worst_moves(self) -> list[int]:
        """Those of each person, in the order played."""
        people = self.session.people
        return sorted(index for player in people for index in self.tallies[player].worst_moves)

    @property
    def errors(self) -> list[int]:
        """Those worth learning from: every mistake and blunder, and the worst inaccuracies."""
        found = set(self.worst_moves)
        for player in self.session.people:
            for index, verdict in self.tallies[player].errors:
                if verdict.grade != "inaccuracy":
                    found.add(index)
        return sorted(found)

    def as_dict(self) -> dict[str, Any]:
        found = self.tallies[0].as_dict()
        if leads := self.session.leads():
            found["lead_lost"] = lead_lost(leads)
        if self.tallies[-1].grades and len(self.tallies) > 1:
            found["players"] = [tally.as_dict() for tally in self.tallies]
        steps = zip(self.game.steps(), self.verdicts, strict=False)
        moves = [self._move_as_dict(n, step, verdict) for n, (step, verdict) in enumerate(steps)]
        return found | {"review": moves}

    def _move_as_dict(self, index: int, step: Step, verdict: Verdict) -> dict[str, Any]:
        def written(move: Move) -> list[str | int]:
            return [step.before.piece(move.slot).name, move.row, move.col]

        return {
            "player": self.game.player_of(index),
            "move": written(step.move),
            "risk": verdict.risk,
            "best_risk": verdict.best_risk,
            "points_lost": verdict.points_lost,
            "best_move": written(verdict.best_move),
            "grade": verdict.grade,
            "reason": verdict.reason.text if verdict.reason else None,
        }


def lead_lost(leads: list[int]) -> int | None:
    """The index of the move from which the first player was behind for good."""
    if not leads or leads[-1] >= 0:
        return None
    index = len(leads) - 1
    while index > 0 and leads[index - 1] < 0:
        index -= 1
    return index
