"""A race, with what the screen says about its first agent: risk, baselines and a bandit's past."""

from collections.abc import Sequence
from typing import NamedTuple

from ai.agent import Agent, BanditReport
from ai.evaluation.race import Race, Snapshot
from tilegame.engine.deal import Deal

_BASELINES = "greedy", "heuristic"
_BASELINE_GAMES = 200
_MOST_POINTS = 400
"""A longer history is thinned, so that a race can run for ever."""


class RaceFrame(NamedTuple):
    snapshots: list[Snapshot]
    risks: Sequence[float] = ()
    """Of a lone agent, at each moment of this game that was shown."""
    baselines: dict[str, float] = {}  # noqa: RUF012 - never changed
    bandit_history: Sequence[BanditReport] = ()


class CommentedRace:
    def __init__(self, agents: Sequence[Agent], deal: Deal, seed: int) -> None:
        self._race = Race(agents, deal, seed)
        self._risks: list[float] = []
        self._bandit_history: list[BanditReport] = []
        self._pulls_apart = 1
        self._last_seen: tuple[int, int] | None = None
        self._coach = None
        self._baselines: dict[str, float] = {}
        if len(agents) == 1:
            from ai.analysis.coach import SoloCoach
            from ai.baselines import Baseline
            from ai.evaluation.config import EvalConfig
            from ai.evaluation.runner import mean_score

            self._coach = SoloCoach(deal)
            config = EvalConfig(deal, seed, _BASELINE_GAMES)
            self._baselines = {name: mean_score(Baseline(name), config) for name in _BASELINES}

    @property
    def game(self) -> int:
        return self._race.game

    @property
    def over(self) -> bool:
        return self._race.over

    def advance(self) -> None:
        self._race.advance()

    def next_game(self) -> None:
        self._race.next_game()

    def snapshot(self) -> RaceFrame:
        snapshots = self._race.snapshot()
        if self._coach is None:
            return RaceFrame(snapshots)
        position = snapshots[0].position
        if self._last_seen and self._last_seen[0] != self.game:
            self._risks = []
        if self._last_seen != (self.game, position.score):
            self._last_seen = self.game, position.score
            self._note_risk(self._coach.advise(position).risk or 0)
            if report := snapshots[0].explanation.bandit:
                self._note_bandit(report)
        return RaceFrame(
            snapshots, tuple(self._risks), self._baselines, tuple(self._bandit_history)
        )

    def _note_risk(self, risk: float) -> None:
        self._risks.append(risk)
        if len(self._risks) >= _MOST_POINTS:
            self._risks = list(map(max, self._risks[::2], self._risks[1::2]))

    def _note_bandit(self, report: BanditReport) -> None:
        history = self._bandit_history
        if not history or report.pulls >= history[-1].pulls + self._pulls_apart:
            history.append(report)
        if len(history) >= _MOST_POINTS:
            del history[1::2]
            self._pulls_apart = max(1, 2 * report.pulls // _MOST_POINTS)
