"""Playing games in bulk, with no Python between one move and the next.

A rollout is the fast twin of `agent.play_game`; a test holds the two to the same games.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.agent import Agent
from ai.core.plan import NO_PLAN, actions_of, split, then
from tilegame.engine.bitboard import CELL_COUNT, Bitboard
from tilegame.engine.deal import deal_hand
from tilegame.engine.rng import agent_seed, fold_in, game_seed
from tilegame.engine.rules import apply_action, piece_in
from tilegame.jit.compiler import kernel
from tilegame.records import Round

PolicyFn = Callable[[Bitboard, int, int, Any, int], int]
"""(board, hand, round, the agent's own data, a random number) -> a plan, or NO_PLAN if stuck."""

_FIELDS = "seed", "agent_seed", "top", "bottom", "score", "rounds", "moves", "lost"
GAME = np.dtype([(field, np.int64) for field in _FIELDS])
"""A game between two rounds."""

Games = NDArray[Any]
Placements = NDArray[np.int64]
"""How often each piece (first axis) was placed at each cell (second axis)."""

LOG_ROUNDS = 2_048


class Batch(NamedTuple):
    """Games to play one after another, each until it is lost or has `round_limit` rounds."""

    games: Games
    deal: int
    round_limit: int
    placements: Placements
    log: NDArray[np.int64]
    """A ring with the hand and the plan played in each of a game's last LOG_ROUNDS rounds."""


class BulkAgent(Agent):
    in_bulk = True
    """Whether `rollout` can be used."""

    def rollout(self, batch: Batch, budget: int) -> int:
        """Play on for at most `budget` rounds, and return how many were played."""
        raise NotImplementedError


def new_games(series: int, numbers: range) -> Games:
    games = np.zeros(len(numbers), GAME)
    _seed_games(games, series, numbers.start, numbers.step)
    return games


def played_game(score: int, rounds: int, moves: int, lost: bool, seed: int) -> Games:
    """One that was played outside a rollout, in the form that the totals take."""
    return np.array([(seed, 0, 0, 0, score, rounds, moves, lost)], GAME)


def logged_rounds(batch: Batch, first: int, last: int) -> list[Round]:
    entries = batch.log.take(range(first, last + 1), axis=0, mode="wrap").tolist()
    return [(hand, actions_of(plan)) for hand, plan in entries]


@kernel
def _seed_games(games: Games, series: int, first: int, stride: int) -> None:
    for index in range(len(games)):
        games[index].seed = game_seed(series, first + index * stride)
        games[index].agent_seed = agent_seed(games[index].seed)


def kernel_for(policy: PolicyFn, function: Callable[..., int]) -> Callable[..., int]:
    function.__qualname__ = f"{function.__name__}_{policy.__name__}"  # a cache file of its own
    return kernel(function)


@cache
def rollout_kernel(policy: PolicyFn) -> Callable[[Batch, Any, int], int]:
    def rollout(batch: Batch, data: Any, budget: int) -> int:
        played = 0
        for index in range(len(batch.games)):
            game = batch.games[index]
            board = game.top, game.bottom
            while played < budget and game.rounds < batch.round_limit and not game.lost:
                played += 1
                game.rounds += 1
                dealt = deal_hand(batch.deal, game.seed, game.rounds)
                hand = dealt
                plan = NO_PLAN
                done = NO_PLAN
                moves = 0
                while hand:
                    if not plan:
                        # Every move scores, so the score tells a game's moves apart.
                        key = fold_in(game.agent_seed, game.score)
                        plan = policy(board, hand, game.rounds, data, key)
                    if not plan:
                        game.lost = 1
                        break
                    action, plan = split(plan)
                    batch.placements[piece_in(hand, action // CELL_COUNT), action % CELL_COUNT] += 1
                    board, hand, points = apply_action(board, hand, action)
                    done = then(done, moves, action)
                    moves += 1
                    game.score += points
                game.moves += moves
                entry = batch.log[game.rounds & (LOG_ROUNDS - 1)]
                entry[0] = dealt
                entry[1] = done
            game.top, game.bottom = board
        return played

    return kernel_for(policy, rollout)
