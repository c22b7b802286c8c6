"""Agents whose choice is a jitable function, and the kernel that plays their games in bulk.

The kernel is the fast twin of `agent.play_game`; a test holds the two to the same games.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.agent import Agent
from ai.core.plan import NO_PLAN, split
from tilegame.engine.bitboard import CELL_COUNT, Bitboard
from tilegame.engine.deal import deal_hand
from tilegame.engine.game import Step
from tilegame.engine.position import Move, Position
from tilegame.engine.rng import agent_seed, fold_in, game_seed
from tilegame.engine.rules import apply_action, piece_in
from tilegame.jit.compiler import kernel

PolicyFn = Callable[[Bitboard, int, Any, int], int]
"""(board, hand, the agent's own data, a random number) -> a plan, or NO_PLAN if nothing fits."""

GAME = np.dtype(
    [(field, np.int64) for field in ("seed", "top", "bottom", "score", "rounds", "moves", "lost")]
)
"""A game between two rounds."""

Games = NDArray[Any]
Placements = NDArray[np.int64]
"""How often each piece (first axis) was placed at each cell (second axis)."""


class CompiledAgent(Agent):
    in_bulk = True
    """Whether `games_kernel` plays the same games as `choose` does."""

    def __init__(self, name: str, policy: PolicyFn, source: str = "") -> None:
        self.name, self.source = name, source
        self.policy = policy
        self._data = self.new_data()
        self.begin(0)

    def new_data(self) -> Any:
        """The strategy's weights and scratch space. Each thread asks for its own."""
        return 0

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
        return Move.from_action(split(self.plan(position))[0])

    def plan(self, position: Position) -> int:
        """What the agent means to play from here. It keeps to a plan that it has begun."""
        if not self._plan or position != self._planned_for:
            self._plan, self._planned_for = self.decide(position), position
        return self._plan

    def decide(self, position: Position) -> int:
        key = fold_in(self._seed, position.score)
        return _decision_kernel(self.policy)(position.board, position.hand, self._data, key)


def new_games(series: int, first: int, count: int, stride: int = 1) -> Games:
    """Unplayed games of a series: numbers `first`, `first + stride` and so on."""
    games = np.zeros(count, GAME)
    _seed_games(games, series, first, stride)
    return games


@kernel
def _seed_games(games: Games, series: int, first: int, stride: int) -> None:
    for index in range(len(games)):
        games[index].seed = game_seed(series, first + index * stride)


def _kernel_for(policy: PolicyFn, function: Callable[..., int]) -> Callable[..., int]:
    function.__qualname__ = f"{function.__name__}_{policy.__name__}"  # a cache file of its own
    return kernel(function)


@cache
def _decision_kernel(policy: PolicyFn) -> PolicyFn:
    def decide(board: Bitboard, hand: int, data: Any, key: int) -> int:
        return policy(board, hand, data, key)

    return _kernel_for(policy, decide)


@cache
def games_kernel(policy: PolicyFn) -> Callable[[Games, int, Any, int, int, Placements], int]:
    """A kernel that plays games on, one after another, and returns how many rounds it played.

    A game ends when it is lost or has `round_limit` rounds. The kernel returns after `budget`
    rounds in all, and can be called again to go on.
    """

    def play(
        games: Games, deal: int, data: Any, round_limit: int, budget: int, placements: Placements
    ) -> int:
        played = 0
        for index in range(len(games)):
            game = games[index]
            board, own_seed = (game.top, game.bottom), agent_seed(game.seed)
            while played < budget and game.rounds < round_limit and not game.lost:
                played += 1
                game.rounds += 1
                hand, plan = deal_hand(deal, game.seed, game.rounds), NO_PLAN
                while hand:
                    if not plan:
                        # Every move scores, so the score tells a game's moves apart.
                        plan = policy(board, hand, data, fold_in(own_seed, game.score))
                    if not plan:
                        game.lost = 1
                        break
                    action, plan = split(plan)
                    placements[piece_in(hand, action // CELL_COUNT), action % CELL_COUNT] += 1
                    board, hand, points = apply_action(board, hand, action)
                    game.score += points
                    game.moves += 1
            game.top, game.bottom = board
        return played

    return _kernel_for(policy, play)
