"""Plays duels between two agents. Each seed is played from both seats."""

import threading
import time
from collections.abc import Callable, Sequence

import numpy as np

from ai.agent import Agent, begin_game, play_duel
from ai.core.rollout import GAME
from ai.evaluation.config import EvalConfig
from ai.evaluation.runner import Recorder
from ai.evaluation.stats import EpisodeStats
from ai.evaluation.threads import share_out
from tilegame.engine.deal import Dealer
from tilegame.engine.duel import Duel, opening
from tilegame.engine.rng import game_seed
from tilegame.records import record_text


class DuelSeries:
    def __init__(
        self,
        agents: Sequence[Agent],
        stats: Sequence[EpisodeStats],
        config: EvalConfig,
        recorder: Recorder | None = None,
        first_number: int = 0,
    ) -> None:
        """The games are added to each agent's stats, numbered on from `first_number`."""
        self.scores: list[tuple[int, int]] = []
        self.seconds = 0.0
        self._agents, self._stats, self._config = agents, stats, config
        self._recorder, self._first_number, self._lock = recorder, first_number, threading.Lock()

    def run(self, threads: int, on_progress: Callable[[int], None]) -> None:
        for agent in self._agents:
            agent.prepare()
        forks = [[agent.fork() for agent in self._agents] for _ in range(threads)]
        pairs = [[first, second] for first, second in forks if first and second]
        numbers, start = iter(range(self._config.games or 0)), time.perf_counter()
        try:
            if pairs:
                stopped = threading.Event()
                share_out(
                    numbers, pairs, self._play, stopped, lambda: on_progress(len(self.scores))
                )
            for number in numbers:  # an agent that learns plays its games in order
                self._play(self._agents, number)
                on_progress(len(self.scores))
        finally:
            self.seconds = time.perf_counter() - start

    def _play(self, agents: Sequence[Agent], number: int) -> None:
        config, seats = self._config, (number % 2, 1 - number % 2)
        seed, rounds = game_seed(config.seed, number // 2), config.max_rounds
        dealer, seated = Dealer(config.deal, seed, last_round=rounds), [agents[n] for n in seats]
        for player, agent in enumerate(seated):
            begin_game(agent, dealer, player)
        turns = list(play_duel(seated, dealer, opening(dealer)))
        scores, kept_as = turns[-1].after.scores, self._first_number + number
        with self._lock:
            self.scores.append((scores[seats[0]], scores[seats[1]]))
            for stats, seat in zip(self._stats, seats, strict=True):
                steps = [turn.step for turn in turns if turn.player == seat]
                for before, move, _ in steps:
                    stats.placements[before.piece(move.slot).id, move.cell] += 1
                game = np.array([(seed, 0, 0, 0, scores[seat], rounds, len(steps), 0)], GAME)
                stats.add(game, range(kept_as, kept_as + 1), rounds)
        if self._recorder:
            self._recorder(number, record_text(Duel(dealer, [turn.move.action for turn in turns])))
