"""Measures several agents on the same hands: alone, in matches or in duels."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

from ai.agent import Agent, distinct_labels
from ai.core.user_code import UserCodeError
from ai.evaluation.config import MAX_SCORES, EvalConfig
from ai.evaluation.duels import DuelSeries
from ai.evaluation.recording import folder_recorder
from ai.evaluation.result import EvalResult, paired_difference, result_of
from ai.evaluation.runner import Evaluation, Recorder
from ai.evaluation.stats import EpisodeStats
from ai.evaluation.threads import sole_use
from tilegame.errors import OptionError
from tilegame.modes.rating import Standing, fit_ratings

OnProgress = Callable[[str, int], None]
"""Takes who is playing, and how many of their games or rounds are done."""


class Comparison:
    """After a KeyboardInterrupt, or an agent's failure, `results` has all that was finished."""

    def __init__(
        self, agents: Sequence[Agent], config: EvalConfig, record: Path | None = None
    ) -> None:
        if config.mode != "solo" and len(agents) < 2:
            raise OptionError(f"a {config.mode} needs two agents: give `agent` twice")
        self._agents, self._labels, self._record = agents, distinct_labels(agents), record
        can_pair = len(agents) > 1 and 0 < (config.games or 0) <= MAX_SCORES
        self._config = replace(config, keep_scores=config.keep_scores or can_pair)
        self._evaluations: dict[int, Evaluation] = {}
        self._duels: dict[tuple[int, int], DuelSeries] = {}
        self._duel_stats = [EpisodeStats({}) for _ in agents]
        self.failures: list[UserCodeError] = []

    def run(self, threads: int, on_progress: OnProgress = lambda *_: None) -> None:
        jobs = self._duel_jobs() if self._config.mode == "duel" else self._solo_jobs()
        with sole_use(self._agents):
            for name, key, job in jobs:
                on_progress(name, 0)
                try:
                    job.run(threads, partial(on_progress, name))
                except UserCodeError as error:
                    self.failures.append(error)
                    self._evaluations.pop(key, None)

    def _solo_jobs(self) -> list[tuple[str, int, Evaluation | DuelSeries]]:
        names = [agent.name for agent in self._agents]
        for n, agent in enumerate(self._agents):
            recorder = self._recorder(agent.name, names[:n].count(agent.name))
            self._evaluations[n] = Evaluation(agent, self._config, recorder)
        return [(self._labels[n], n, job) for n, job in self._evaluations.items()]

    def _duel_jobs(self) -> list[tuple[str, int, Evaluation | DuelSeries]]:
        jobs: list[tuple[str, int, Evaluation | DuelSeries]] = []
        for number, pair in enumerate(combinations(range(len(self._agents)), 2)):
            name = " vs ".join(self._labels[n] for n in pair)
            agents, stats = [self._agents[n] for n in pair], [self._duel_stats[n] for n in pair]
            first = number * (self._config.games or 0)
            self._duels[pair] = DuelSeries(agents, stats, self._config, self._recorder(name), first)
            jobs.append((name, -1, self._duels[pair]))
        return jobs

    def _recorder(self, name: str, repeat: int = 0) -> Recorder | None:
        return folder_recorder(self._record, name, self._config, repeat) if self._record else None

    def results(self, scores: bool = False, heatmap: bool = False) -> list[EvalResult]:
        found = {}
        for n, agent in enumerate(self._agents):
            if job := self._evaluations.get(n):
                stats, seconds = job.stats, job.seconds
            else:
                stats = self._duel_stats[n]
                seconds = sum(duels.seconds for pair, duels in self._duels.items() if n in pair)
            if stats.rounds:
                result = result_of(agent, self._config, stats, seconds, heatmap)
                found[n] = replace(result, label=self._labels[n])
        extras = self._differences(found) if self._config.mode == "solo" else self._contest(found)
        return [
            replace(r, scores=r.scores if scores else None, details=r.details | extras.get(n, {}))
            for n, r in found.items()
        ]

    def _differences(self, found: dict[int, EvalResult]) -> dict[int, dict[str, Any]]:
        """Each later agent, less the first."""
        return {
            n: {"difference": {"from": found[0].label, **difference._asdict()}}
            for n, result in found.items()
            if n and 0 in found and self._config.games
            if (difference := paired_difference(result, found[0]))
        }

    def _contest(self, found: dict[int, EvalResult]) -> dict[int, dict[str, Any]]:
        table = {}
        for one, other in combinations(found, 2):
            if duels := self._duels.get((one, other)):
                scores = duels.scores
            else:  # in a match the two sides never touch, so each game serves every pairing
                scores = list(zip(found[one].scores or [], found[other].scores or [], strict=False))
            table[one, other] = Standing.of(scores)
            table[other, one] = Standing.of([(b, a) for a, b in scores])
        ratings, extras = fit_ratings(table), {}
        for n in found:
            against = {self._labels[b]: standing for (a, b), standing in table.items() if a == n}
            extras[n] = {
                **Standing(*map(sum, zip(*against.values(), strict=True)))._asdict(),
                "rating": round(ratings.get(n, 0)),
                "against": {label: standing._asdict() for label, standing in against.items()},
            }
        return extras
