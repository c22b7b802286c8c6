"""The agents that search a duel."""

import copy
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from ai.agent import Agent
from ai.core.scratch import ScratchPool
from ai.core.weights import Weights, check_arrays, load_weights
from ai.duel.search import PASS, WHOLE_ROUND, Skill, best_move, new_search
from ai.planner.ntuple import TABLE_SIZE
from tilegame.engine.position import Move, Position
from tilegame.engine.rng import fold_in

KIND = "duel model"
TABLE = "value"
BEST = Skill(nodes=4_000_000, foresight=True)
_PLAIN_DEPTHS = ((130, 2), (70, 3), (30, 4), (0, WHOLE_ROUND))
"""Each is a number of legal moves, and the depth to search when there are more than that."""


def load_model(path: Path) -> Weights:
    model = load_weights(path, KIND)
    check_arrays(path, model.arrays, {TABLE: (TABLE_SIZE,)})
    return model


class Result(NamedTuple):
    move: Move | None
    """None if the player has to pass."""
    value: float
    """The points that the player should gain on the opponent from here."""


class DuelAgent(Agent):
    def __init__(
        self, model: Weights | None, last_round: int, skill: Skill = BEST, source: str = ""
    ) -> None:
        self.name = "duel"
        self.source = source
        table = model.arrays[TABLE].copy() if model else np.zeros(TABLE_SIZE, np.float32)
        self._scratch = ScratchPool(partial(new_search, table))
        self._last_round = last_round
        self._skill = skill
        self.begin(0)

    def fork(self) -> Self:
        return copy.copy(self)

    def prepare(self) -> None:
        self.search(Position(hand=1))

    def begin(self, seed: int) -> None:
        self._seed = seed

    def choose(self, position: Position) -> Move:
        move = self.search(position).move
        assert move
        return move

    def skill_in(self, position: Position) -> Skill:
        is_last = position.round >= self._last_round
        return self._skill._replace(foresight=False) if is_last else self._skill

    def search(self, position: Position) -> Result:
        hands = position.hand, position.opponent_hand
        key = fold_in(self._seed, position.score)
        skill = self.skill_in(position)
        search = self._scratch.take()
        action, worth = best_move(position.board, *hands, position.leads, skill, search, key)
        self._scratch.give_back(search)
        return Result(None if action == PASS else Move.from_action(action), worth)


class PlainAlphaBeta(DuelAgent):
    """The baseline: the most points over the opponent within the round, and nothing learned."""

    def __init__(self) -> None:
        super().__init__(None, 0)
        self.name = "alpha-beta"

    def skill_in(self, position: Position) -> Skill:
        moves = len(position.legal_moves())
        for fewest_moves, depth in _PLAIN_DEPTHS:
            if moves > fewest_moves:
                return Skill(depth, plain=True)
        return Skill(1, plain=True)
