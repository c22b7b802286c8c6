"""Agents at play for someone to watch: side by side on the same hands, or in duels."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

from ai.agent import Agent, Explanation, begin_game, distinct_labels, in_seats, play_duel, play_game
from tilegame.engine.deal import Deal, Dealer
from tilegame.engine.duel import DuelState, Turn, opening
from tilegame.engine.game import Step, dealt
from tilegame.engine.position import Position
from tilegame.engine.rng import game_seed
from tilegame.modes.rating import Standing

_PLAY_OUT_SECONDS = 1.0


class Snapshot(NamedTuple):
    """One agent at one moment. It never changes, so another thread can draw it."""

    name: str
    source: str
    position: Position
    last_step: Step | None
    scores: tuple[int, ...]
    """Of its latest games."""
    games: int
    mean: float | None
    best: int
    cut_short: int
    """How many of the games were stopped unlost, which makes the mean a lower bound."""
    explanation: Explanation


class DuelSnapshot(NamedTuple):
    names: list[str]
    """By seat."""
    state: DuelState
    turns: list[Turn]
    last_round: int
    standing: Standing
    """Of the agent in the first seat."""


Shown_co = TypeVar("Shown_co", covariant=True)


class Spectacle(Protocol[Shown_co]):
    @property
    def game(self) -> int:
        """Counts from 1."""

    @property
    def over(self) -> bool: ...

    def advance(self) -> None:
        """One move, or else the next game."""

    def next_game(self) -> None:
        """The game on show is played out unseen, since leaving it out would bias the results."""

    def snapshot(self) -> Shown_co: ...


class _Runner:
    def __init__(self, agent: Agent) -> None:
        agent.prepare()
        self.agent = agent
        self.position = Position()
        self.done = True
        self._steps: Iterator[Step] = iter(())
        self._scores: tuple[int, ...] = ()
        self._games = 0
        self._points = 0
        self._best = 0
        self._cut_short = 0

    def start(self, dealer: Dealer) -> None:
        self.position = dealt(dealer)
        self.done = False
        self._steps = play_game(self.agent, dealer, self.position)
        self._last_step: Step | None = None

    def advance(self) -> None:
        self._last_step = next(self._steps)
        self.position = self._last_step.after
        if self.position.over:
            self._count()

    def play_out(self) -> None:
        seconds = 0 if self.agent.rarely_loses else _PLAY_OUT_SECONDS
        end = time.monotonic() + seconds
        while not self.done and time.monotonic() < end:
            self.advance()
        if not self.done:
            self._cut_short += 1
            self._count()

    def _count(self) -> None:
        score = self.position.score
        self.done = True
        self._scores = *self._scores[-99:], score
        self._games += 1
        self._points += score
        self._best = max(self._best, score)

    def snapshot(self) -> Snapshot:
        return Snapshot(
            self.agent.name,
            self.agent.source,
            self.position,
            self._last_step,
            self._scores,
            self._games,
            self._points / self._games if self._games else None,
            self._best,
            self._cut_short,
            self.agent.explain(self.position),
        )


class Race:
    def __init__(self, agents: Sequence[Agent], deal: Deal, seed: int) -> None:
        self._runners = [_Runner(agent) for agent in agents]
        self._deal = deal
        self._seed = seed
        self.game = 0
        self.next_game()

    @property
    def over(self) -> bool:
        return all(runner.done for runner in self._runners)

    def next_game(self) -> None:
        for runner in self._runners:
            runner.play_out()
            runner.start(Dealer(self._deal, game_seed(self._seed, self.game)))
        self.game += 1

    def advance(self) -> None:
        if self.over:
            self.next_game()
            return
        for runner in self._runners:
            if not runner.done:
                runner.advance()

    def snapshot(self) -> list[Snapshot]:
        return [runner.snapshot() for runner in self._runners]


class DuelRace:
    """As in `eval`, each seed is played from both seats."""

    def __init__(self, agents: Sequence[Agent], deal: Deal, seed: int, rounds: int) -> None:
        self._agents = agents
        self._deal = deal
        self._seed = seed
        self._rounds = rounds
        self._scores: list[tuple[int, int]] = []
        for agent in agents:
            agent.prepare()
        self.game = 0
        self._begin()

    def _begin(self) -> None:
        dealer = Dealer(self._deal, game_seed(self._seed, self.game // 2), last_round=self._rounds)
        seated = in_seats(self._agents, self.game)
        for player, agent in enumerate(seated):
            begin_game(agent, dealer, player)
        self._state = opening(dealer)
        self.game += 1
        self._turns = play_duel(seated, dealer, self._state)
        self._played: list[Turn] = []

    @property
    def over(self) -> bool:
        return self._state.player is None

    def next_game(self) -> None:
        while not self.over:
            self.advance()
        self._begin()

    def advance(self) -> None:
        if self.over:
            self._begin()
            return
        self._played.append(next(self._turns))
        self._state = self._played[-1].after
        if self.over:
            own, other = in_seats(self._state.scores, self.game - 1)
            self._scores.append((own, other))

    def snapshot(self) -> DuelSnapshot:
        of_first_agent = Standing.of(self._scores)
        standing, _ = in_seats([of_first_agent, of_first_agent.reversed], self.game - 1)
        names = in_seats(distinct_labels(self._agents), self.game - 1)
        return DuelSnapshot(names, self._state, list(self._played), self._rounds, standing)
