"""A round robin of matches or duels. No result depends on the order in which agents are named."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

from ai.agent import Agent, distinct_labels, in_seats
from ai.core.custom_agent import FailedAgent
from ai.core.user_code import UserCodeError
from ai.evaluation.comparison import OnProgress
from ai.evaluation.config import EvalConfig
from ai.evaluation.duels import DuelSeries, Side, standing_of
from ai.evaluation.recording import folder_recorder
from ai.evaluation.result import EvalResult, result_of
from ai.evaluation.runner import Evaluation, Recorder
from ai.evaluation.stats import EpisodeStats
from ai.evaluation.threads import sole_use
from ai.levels import RATINGS, new_level
from ai.tournament.ladder import levels_near, side_of
from ai.tournament.ratings import Rating, fit_ratings
from tilegame.modes.rating import Standing


@dataclass(eq=False)
class _Player:
    agent: Agent
    label: str
    is_entrant: bool = True
    """Otherwise it is a level that was brought in to fix the scale."""
    load_error: UserCodeError | None = None
    match_games: Evaluation | None = None
    """In a match the two sides never touch, so each game serves every pairing."""
    duels: "dict[_Player, Side]" = field(default_factory=dict)
    opponents: "list[_Player]" = field(default_factory=list)

    def side_against(self, other: "_Player") -> Side:
        if self.match_games:
            return side_of(self.match_games)
        return self.duels.get(other) or Side()

    def standing_against(self, other: "_Player") -> Standing:
        return standing_of(self.side_against(other), other.side_against(self))

    def sides(self, opponents: "Sequence[_Player]") -> list[Side]:
        if self.match_games:
            return [side_of(self.match_games)]
        return [self.side_against(other) for other in opponents]

    @property
    def errors(self) -> list[UserCodeError]:
        if self.load_error:
            return [self.load_error]
        return [error for side in self.sides(self.opponents) for error in side.forfeits.values()]


class Tournament:
    """After a KeyboardInterrupt, `results` has all that was finished."""

    def __init__(
        self, agents: Sequence[Agent], config: EvalConfig, record: Path | None = None
    ) -> None:
        self._config = replace(config, keep_scores=True)
        self._record = record
        labels = distinct_labels(agents)
        self._entrants = [_Player(*pair) for pair in zip(agents, labels, strict=True)]
        self._levels: dict[str, _Player] = {}
        self._known: dict[_Player, float] = {}

    @property
    def failures(self) -> list[UserCodeError]:
        """The first of each agent that had any."""
        return [player.errors[0] for player in self._entrants if player.errors]

    def run(self, threads: int, on_progress: OnProgress = lambda *_: None) -> None:
        mode = self._config.mode
        with sole_use([player.agent for player in self._entrants]):
            ready = sorted(filter(_prepare, self._entrants), key=lambda player: player.label)
            if len(ready) > 1:
                for player in ready:
                    if player.agent.level_in == mode:
                        self._known[player] = RATINGS[mode][player.agent.name]
            needs_levels = not self._known
            for one, other in combinations(ready, 2):
                self._meet(one, other, threads, on_progress)
            if needs_levels:
                for player in ready:
                    on_progress(f"placing {player.label}", 0)
                    for name in levels_near(player.agent, self._config, threads):
                        self._meet(player, self._level(name), threads, on_progress)

    def _level(self, name: str) -> _Player:
        if name not in self._levels:
            mode = self._config.mode
            level = _Player(new_level(name, mode, self._config.max_rounds), name, is_entrant=False)
            _prepare(level)
            self._levels[name] = level
            self._known[level] = RATINGS[mode][name]
        return self._levels[name]

    def _meet(self, one: _Player, other: _Player, threads: int, on_progress: OnProgress) -> None:
        one.opponents.append(other)
        other.opponents.append(one)
        if self._config.mode == "duel":
            name = f"{one.label} vs {other.label}"
            is_recorded = other.is_entrant or self._is_lone
            recorder = self._duel_recorder(one.label, other.label) if is_recorded else None
            series = DuelSeries([one.agent, other.agent], self._config, recorder)
            one.duels[other], other.duels[one] = series.sides
            on_progress(name, 0)
            series.run(threads, partial(on_progress, name))
            return
        for player in (one, other):
            if player.match_games is None:
                recorder = self._recorder(player.label) if player.is_entrant else None
                player.match_games = Evaluation(player.agent, self._config, recorder)
                on_progress(player.label, 0)
                player.match_games.run(threads, partial(on_progress, player.label))

    @property
    def _is_lone(self) -> bool:
        return sum(not player.load_error for player in self._entrants) == 1

    def _recorder(self, name: str) -> Recorder | None:
        return folder_recorder(self._record, name, self._config) if self._record else None

    def _duel_recorder(self, one: str, other: str) -> Recorder | None:
        """Each file names the first player first."""
        if self._record is None:
            return None
        names = f"{one} vs {other}", f"{other} vs {one}"
        recorders = [folder_recorder(self._record, name, self._config) for name in names]

        def record(number: int, text: str) -> None:
            first_players, _ = in_seats(recorders, number)
            first_players(number, text)

        return record

    def results(self, scores: bool = False, heatmap: bool = False) -> list[EvalResult]:
        everyone = sorted([*self._entrants, *self._levels.values()], key=lambda each: each.label)
        table = {
            (one, other): one.standing_against(other) for one in everyone for other in one.opponents
        }
        ratings = fit_ratings(table, self._known)
        results = [self._result(player, ratings.get(player), heatmap) for player in self._entrants]
        if not any(result.rounds or result["error"] for result in results):
            return []
        return [result if scores else replace(result, scores=None) for result in results]

    def _result(self, player: _Player, rating: Rating | None, heatmap: bool) -> EvalResult:
        """Games against the levels that were brought in count only if there was nobody else."""
        levels = [other for other in player.opponents if not other.is_entrant]
        rivals = [other for other in player.opponents if other.is_entrant] or levels
        stats = EpisodeStats({})
        total = Standing()
        for side in player.sides(rivals):
            stats.add_all(side.stats)
        for other in rivals:
            total = total.plus(player.standing_against(other))

        def records(opponents: list[_Player]) -> dict[str, dict[str, int]]:
            return {other.label: player.standing_against(other)._asdict() for other in opponents}

        details: dict[str, Any] = {
            **total._asdict(),
            "rating": rating.value if rating else self._known.get(player),
            "rating_ci95": rating.interval if rating else None,
            "against": records(rivals),
            "against_levels": records(levels),
            "forfeits": sum(len(side.forfeits) for side in player.sides(rivals)),
            "error": str(player.errors[0]) if player.errors else None,
        }
        seconds = sum(side.seconds for side in player.sides(rivals))
        result = result_of(player.agent, self._config, stats, seconds, heatmap)
        return replace(result, label=player.label, details=result.details | details)


def _prepare(player: _Player) -> bool:
    """Returns whether it can play."""
    if isinstance(player.agent, FailedAgent):
        player.load_error = player.agent.error
        return False
    try:
        player.agent.prepare()
    except UserCodeError as error:
        player.load_error = error
    return player.load_error is None
