"""Agents whose choice is one jitable function, which plays single moves and rollouts alike."""

import copy
from functools import cache
from typing import Any, Self

from ai.core.plan import NO_PLAN, split
from ai.core.rollout import Batch, BulkAgent, PolicyFn, kernel_for, rollout_kernel
from tilegame.engine.bitboard import Bitboard
from tilegame.engine.game import Step
from tilegame.engine.position import Move, Position
from tilegame.engine.rng import fold_in
from tilegame.errors import IllegalMoveError


class CompiledAgent(BulkAgent):
    def __init__(self, name: str, policy: PolicyFn, source: str = "") -> None:
        self.name, self.source = name, source
        self._policy, self._data = policy, self.new_data()
        self.begin(0)

    def new_data(self) -> Any:
        """The policy's weights and scratch space. Each thread has its own."""
        raise NotImplementedError

    def fork(self) -> Self:
        twin = copy.copy(self)
        twin._data = self.new_data()
        return twin

    def prepare(self) -> None:
        self.decide(Position(hand=1))

    def begin(self, seed: int) -> None:
        self._seed = seed
        self._plan = NO_PLAN
        self._planned_for: Position | None = None

    def observe(self, step: Step) -> None:
        action, rest = split(self._plan)
        followed = action == step.move.action and self._planned_for == step.before
        self._plan, self._planned_for = (rest, step.after) if followed else (NO_PLAN, None)

    def choose(self, position: Position) -> Move:
        if not (plan := self.plan(position)):
            raise IllegalMoveError("there is no legal move to choose")
        return Move.from_action(split(plan)[0])

    def plan(self, position: Position) -> int:
        """What the agent means to play from here. It keeps to a plan that it has begun."""
        if not self._plan or position != self._planned_for:
            self._plan, self._planned_for = self.decide(position), position
        return self._plan

    def decide(self, position: Position) -> int:
        key, decide = fold_in(self._seed, position.score), _decision_kernel(self._policy)
        return decide(position.board, position.hand, position.round, self._data, key)

    def rollout(self, batch: Batch, budget: int) -> int:
        return rollout_kernel(self._policy)(batch, self._data, budget)


@cache
def _decision_kernel(policy: PolicyFn) -> PolicyFn:
    def decide(board: Bitboard, hand: int, round_number: int, data: Any, key: int) -> int:
        return policy(board, hand, round_number, data, key)

    return kernel_for(policy, decide)
