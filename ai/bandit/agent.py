"""The bandit agent: its arms are other agents, and one pull is one round."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ai.agent import Agent
from ai.bandit.policies import POLICY_NAMES, Policy, PolicyName, arm_index, mean_reward, pick_arm
from ai.core.features import transitions
from ai.planner.ntuple import look_up, shipped_network
from tilegame.engine.game import Step
from tilegame.engine.position import Move, Position
from tilegame.engine.rng import fold_in

_WEIGHT_OF_AN_EDGE, _REWARD_SCALE = 0.1, 0.3


class ArmReport(NamedTuple):
    name: str
    pulls: int
    mean: float
    bonus: float


class BanditReport(NamedTuple):
    arms: list[ArmReport]
    pick: int
    exploring: bool
    """The pick was untried, or was not the arm with the best mean at the time."""


class BanditAgent(Agent):
    name = "bandit"

    def __init__(self, arms: Sequence[Agent], policy: PolicyName) -> None:
        self.source = policy
        self._arms, self._policy = arms, Policy(POLICY_NAMES.index(policy))
        self._pulls, self._rewards = [0] * len(arms), [0.0] * len(arms)
        self._pick, self._exploring = 0, True
        self._risk = shipped_network().risk
        self.begin(0)

    def prepare(self) -> None:
        self._trouble(Position())
        for arm in self._arms:
            arm.prepare()

    def begin(self, seed: int) -> None:
        self._seed = seed
        self._round_start: Position | None = None
        for number, arm in enumerate(self._arms):
            arm.begin(fold_in(seed, -1 - number))

    def choose(self, position: Position) -> Move:
        if self._round_start is None:
            self._round_start = position
            key = fold_in(self._seed, position.round)
            self._pick = pick_arm(self._policy, self._pulls, self._rewards, self._log_pulls, key)
            means = list(map(mean_reward, self._pulls, self._rewards))
            self._exploring = not self._pulls[self._pick] or means[self._pick] < max(means)
        return self._arms[self._pick].choose(position)

    def observe(self, step: Step) -> None:
        self._arms[self._pick].observe(step)
        if self._round_start and (step.ends_round or step.after.over):
            self._pulls[self._pick] += 1
            self._rewards[self._pick] += self._reward(self._round_start, step.after)
            self._round_start = None

    def _reward(self, start: Position, end: Position) -> float:
        """From 0 to 1: how much better the round left the board, or 0 if the game is lost.

        Points would mislead. Every arm scores about the same in a round; they differ in how long
        the board stays playable.
        """
        if end.over:
            return 0.0
        return 1 / (1 + math.exp((self._trouble(end) - self._trouble(start)) / _REWARD_SCALE))

    def _trouble(self, position: Position) -> float:
        """Risk alone hardly tells `dqn` from `heuristic`, and edges alone underrate `planner`."""
        return look_up(self._risk, position.board) + _WEIGHT_OF_AN_EDGE * transitions(
            position.board
        )

    def report(self) -> BanditReport:
        arms = []
        for arm, pulls, rewards in zip(self._arms, self._pulls, self._rewards, strict=True):
            mean = mean_reward(pulls, rewards)
            bonus = arm_index(self._policy, pulls, rewards, self._log_pulls) - mean
            arms.append(ArmReport(arm.name, pulls, mean, bonus))
        return BanditReport(arms, self._pick, self._exploring)

    @property
    def _log_pulls(self) -> float:
        return math.log(max(1, sum(self._pulls)))
