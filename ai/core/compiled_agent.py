"""Agents whose choice is one jitable function, which plays single moves and rollouts alike."""

import copy
from functools import cache
from typing import Any, Self

from ai.core.plan import NO_PLAN, split
from ai.core.rollout import Batch, BulkAgent, PolicyFn, kernel_for, rollout_kernel
from ai.core.scratch import ScratchPool
from tilegame.engine.bitboard import Bitboard
from tilegame.engine.game import Step
from tilegame.engine.position import Move, Position
from tilegame.engine.rng import fold_in
from tilegame.errors import IllegalMoveError


class CompiledAgent(BulkAgent):
    def __init__(self, name: str, policy: PolicyFn, source: str = "") -> None:
        self.name = name
        self.source = source
        self._policy = policy
        self._scratch = ScratchPool(self.new_data)
        self.begin(0)

    def new_data(self) -> Any:
        """The policy's weights and scratch space. Each thread has its own."""
        raise NotImplementedError

    def fork(self) -> Self:
        return copy.copy(self)

    def prepare(self) -> None:
        self.decide(Position(hand=1))

    def begin(self, seed: int) -> None:
        self._seed = seed
        self._planned: tuple[Position | None, int] = None, NO_PLAN
        """A position and its plan, in one value so that no thread can see them apart."""

    def observe(self, step: Step) -> None:
        position, plan = self._planned
        action, rest = split(plan)
        followed = action == step.move.action and position == step.before
        self._planned = (step.after, rest) if followed else (None, NO_PLAN)

    def choose(self, position: Position) -> Move:
        if not (plan := self.plan(position)):
            raise IllegalMoveError("there is no legal move to choose")
        return Move.from_action(split(plan)[0])

    def plan(self, position: Position) -> int:
        """What the agent means to play from here. It keeps to a plan that it has begun."""
        planned_for, plan = self._planned
        if not plan or position != planned_for:
            plan = self.decide(position)
            self._planned = position, plan
        return plan

    def decide(self, position: Position) -> int:
        data = self._scratch.take()
        plan = self.decide_with(data, position)
        self._scratch.give_back(data)
        return plan

    def decide_with(self, data: Any, position: Position) -> int:
        key = fold_in(self._seed, position.score)
        decide = _decision_kernel(self._policy)
        return decide(position.board, position.hand, position.round, data, key)

    def rollout(self, batch: Batch, budget: int) -> int:
        data = self._scratch.take()
        played = rollout_kernel(self._policy)(batch, data, budget)
        self._scratch.give_back(data)
        return played


@cache
def _decision_kernel(policy: PolicyFn) -> PolicyFn:
    def decide(board: Bitboard, hand: int, round_number: int, data: Any, key: int) -> int:
        return policy(board, hand, round_number, data, key)

    return kernel_for(policy, decide)
