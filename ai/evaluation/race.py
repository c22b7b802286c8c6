"""Agents playing side by side on the same hands, one game after another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ai.agent import Agent, play_game
from ai.bandit.agent import BanditAgent, BanditReport
from ai.core.plan import moves_of
from ai.dqn.agent import DqnAgent
from ai.planner.agent import Planner
from tilegame.engine.deal import Deal, Dealer
from tilegame.engine.game import Step, dealt
from tilegame.engine.position import Move, Position
from tilegame.engine.rng import game_seed


class Snapshot(NamedTuple):
    """One runner at one moment. It never changes, so another thread can draw it."""

    label: str
    position: Position
    last_step: Step | None
    games: int
    mean: float | None
    best: int
    bandit: BanditReport | None = None
    q_values: dict[Move, float] | None = None
    plan: list[Move] | None = None


class Runner:
    def __init__(self, agent: Agent) -> None:
        self.agent, self.position = agent, Position()
        self.last_step: Step | None = None
        self.lost = False
        self._steps: Iterator[Step] = iter(())
        self._games = self._points = self._best = 0

    def start(self, deal: Deal, seed: int) -> None:
        self._steps = play_game(self.agent, deal, seed)
        self.position, self.last_step, self.lost = dealt(Dealer(deal, seed)), None, False

    def advance(self) -> None:
        self.last_step = next(self._steps)
        self.position = self.last_step.after
        if self.position.over:
            self.lost = True
            self._games += 1
            self._points += self.position.score
            self._best = max(self._best, self.position.score)

    def snapshot(self, with_thoughts: bool) -> Snapshot:
        agent, position = self.agent, self.position
        mean = self._points / self._games if self._games else None
        snapshot = Snapshot(agent.label, position, self.last_step, self._games, mean, self._best)
        if isinstance(agent, BanditAgent):
            return snapshot._replace(bandit=agent.report())
        if with_thoughts and not self.lost:
            if isinstance(agent, DqnAgent):
                return snapshot._replace(q_values=agent.q_values(position))
            if isinstance(agent, Planner):
                return snapshot._replace(plan=moves_of(agent.plan(position)))
        return snapshot


class Race:
    def __init__(self, agents: Sequence[Agent], deal: Deal, seed: int) -> None:
        self.runners = [Runner(agent) for agent in agents]
        self.deal, self.seed = deal, seed
        self.game = 0
        """Counts from 1."""
        self.next_game()

    @property
    def all_lost(self) -> bool:
        return all(runner.lost for runner in self.runners)

    def next_game(self) -> None:
        """A game that is cut short does not count towards a runner's mean."""
        for runner in self.runners:
            runner.start(self.deal, game_seed(self.seed, self.game))
        self.game += 1

    def advance(self) -> None:
        """One move on each board that has one, or else the next game."""
        if self.all_lost:
            self.next_game()
            return
        for runner in self.runners:
            if not runner.lost:
                runner.advance()
