"""Measures an agent over many games, in constant memory and alike on any number of threads."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ai.agent import Agent, play_game
from ai.core.compiled_agent import GAME, CompiledAgent, Games, games_kernel, new_games
from ai.evaluation.stats import EpisodeStats, Estimate, no_placements
from tilegame.engine.deal import DEALS, Deal, Dealer
from tilegame.engine.game import Game
from tilegame.engine.rng import game_seed

UNLIMITED = sys.maxsize
_ROUNDS_A_CALL = 2_000
_GAMES_A_BATCH = 2_048
_SHORTEST_SHARD, _LONGEST_SHARD = 5_000, 250_000

Recorder = Callable[[int, Game, int], None]
"""Takes a game's number in the series, the game, and how many rounds were begun."""


class Shard(NamedTuple):
    """Games of the series that one thread plays in order, until they or the rounds run out."""

    games: range
    rounds: int


@dataclass(frozen=True)
class EvalConfig:
    """What to play: a number of games, or else a number of rounds in all."""

    deal: Deal = "classic"
    seed: int = 0
    games: int | None = None
    rounds: int | None = None
    round_limit: int = UNLIMITED
    """The round after which a game is stopped, lost or not."""

    def shards(self, threads: int) -> Iterator[Shard]:
        if self.rounds is None:
            every_game = range(self.games or 0)
            length = max(1, min(_GAMES_A_BATCH, len(every_game) // (8 * threads)))
            for first in every_game[::length]:
                yield Shard(every_game[first : first + length], UNLIMITED)
            return
        # Where a lane ends, a game is cut off. So here the lanes must not depend on the threads.
        count = 1
        while self.rounds // count >= (2 * _SHORTEST_SHARD if count < 64 else _LONGEST_SHARD):
            count *= 2
        for shard in range(count):
            yield Shard(range(shard, UNLIMITED, count), len(range(shard, self.rounds, count)))


class Evaluation:
    def __init__(self, agent: Agent, config: EvalConfig, recorder: Recorder | None = None) -> None:
        self.agent, self.config = agent, config
        self.stats = EpisodeStats()
        self.seconds = 0.0
        self.done = 0
        """Games or rounds so far, whichever the trial counts."""
        self._recorder = recorder
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    @property
    def estimate(self) -> Estimate:
        return self.stats.per_game() if self.config.rounds is None else self.stats.per_loss()

    def run(self, threads: int = 1, on_progress: Callable[[], None] = lambda: None) -> None:
        """Play the trial. After a KeyboardInterrupt the tally holds all that was played."""
        if isinstance(self.agent, CompiledAgent) and self.agent.in_bulk and not self._recorder:
            play_shard = self._shard_by_kernel
            play_shard(Shard(range(1), 0))  # compiles
        else:
            # An agent in Python may learn from one game to the next, so its games go in order.
            play_shard, threads = self._shard_by_steps, 1
            self.agent.prepare()
        shards = self.config.shards(threads)

        def work() -> None:
            while not self._stopped.is_set():
                with self._lock:
                    shard = next(shards, None)
                if shard is None:
                    return
                play_shard(shard)

        start = time.perf_counter()
        pool = ThreadPoolExecutor(threads)
        try:
            workers = {pool.submit(work) for _ in range(threads)}
            while workers:
                ended, workers = wait(workers, timeout=0.1, return_when=FIRST_EXCEPTION)
                for worker in ended:
                    worker.result()
                on_progress()
        finally:
            self._stopped.set()
            pool.shutdown()
            self.seconds = time.perf_counter() - start

    def _shard_by_kernel(self, shard: Shard) -> None:
        assert isinstance(self.agent, CompiledAgent)
        config, play = self.config, games_kernel(self.agent.policy)
        deal, data, placements = DEALS.index(config.deal), self.agent.new_data(), no_placements()
        rounds_left = shard.rounds
        for start in range(0, len(shard.games), _GAMES_A_BATCH):
            numbers = shard.games[start : start + _GAMES_A_BATCH]
            games = new_games(config.seed, numbers.start, len(numbers), numbers.step)
            while not self._stopped.is_set():
                budget = min(rounds_left, _ROUNDS_A_CALL)
                played = play(games, deal, data, config.round_limit, budget, placements)
                if not played:
                    break
                rounds_left -= played
                self._count_rounds(played)
            self._add(games)
            if not rounds_left or self._stopped.is_set():
                break
        with self._lock:
            self.stats.placements += placements

    def _shard_by_steps(self, shard: Shard) -> None:
        rounds_left = shard.rounds
        for number in shard.games:
            if not rounds_left or self._stopped.is_set():
                return
            rounds_left -= self._game_by_steps(number, min(rounds_left, self.config.round_limit))

    def _game_by_steps(self, number: int, round_limit: int) -> int:
        deal, seed = self.config.deal, game_seed(self.config.seed, number)
        game = Game(Dealer(deal, seed)) if self._recorder else None
        moves, rounds, score, lost = 0, 1, 0, True
        for step in play_game(self.agent, deal, seed):
            moves, score = moves + 1, step.after.score
            self.stats.placements[step.before.piece(step.move.slot).id, step.move.cell] += 1
            if game:
                game.play(step.move)
            if step.ends_round:
                if rounds == round_limit or self._stopped.is_set():
                    lost = False
                    break
                rounds += 1
                self._count_rounds(1)
        self._count_rounds(1)
        self._add(np.array([(seed, 0, 0, score, rounds, moves, lost)], GAME))
        if game and self._recorder:
            self._recorder(number, game, rounds)
        return rounds

    def _count_rounds(self, rounds: int) -> None:
        if self.config.rounds is not None:
            with self._lock:
                self.done += rounds

    def _add(self, games: Games) -> None:
        with self._lock:
            self.stats.add(games)
            if self.config.rounds is None:
                self.done = self.stats.started


def evaluate(agent: Agent, config: EvalConfig, threads: int = 1) -> Evaluation:
    evaluation = Evaluation(agent, config)
    evaluation.run(threads)
    return evaluation


def mean_score(agent: Agent, config: EvalConfig, threads: int = 1) -> float:
    stats = evaluate(agent, config, threads).stats
    return stats.points / stats.started
