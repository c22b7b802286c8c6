"""The games behind the Gymnasium environments, stepped together by one kernel."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from ai.core.features import tidiness_reward
from ai.core.observation import INPUTS, observe
from ai.core.user_code import blamed_on, code_name, load_object
from ai.core.weights import Floats
from tilegame.engine.bitboard import CELL_COUNT, contains
from tilegame.engine.deal import DEALS, Deal, deal_hand
from tilegame.engine.game import Step
from tilegame.engine.position import Move, Position
from tilegame.engine.rng import MAX_SEED, game_seed
from tilegame.engine.rules import ACTIONS, SLOTS, apply_action, fits, piece_in
from tilegame.errors import TilegameError, one_of
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable

Flags = NDArray[np.bool_]
Masks = NDArray[np.int8]
Reward = str | Callable[[Step], float]
"""`points`, `tidiness`, a function of a step, or such a function's name as `module:function`."""

_GAME = np.dtype(
    [(name, np.int64) for name in ("seed", "top", "bottom", "hand", "round", "score", "moves")]
    + [("ended", np.bool_), ("illegal", np.bool_)],
    align=True,
)
_UNSEEDED = -1


class EnvError(TilegameError, ValueError):
    """Gymnasium's own environments raise ValueError for a bad argument."""


class EnvBatch:
    """All state is in the one array `games`, so a copy or a pickle is whole."""

    def __init__(self, count: int, deal: Deal, reward: Reward) -> None:
        try:
            self._deal = DEALS.index(one_of("the deal", deal, DEALS))
            if isinstance(reward, str) and ":" not in reward:
                reward = one_of("the reward", reward, ("points", "tidiness", "module:function"))
        except TilegameError as error:
            raise EnvError(error) from None
        self._shaped = reward == "tidiness"
        self._reward_name = code_name(reward) if callable(reward) else reward
        self._reward_fn = reward if callable(reward) else None
        if isinstance(reward, str) and ":" in reward:
            self._reward_fn = load_object("reward", reward)
        self.games = np.zeros(count, _GAME)
        self.games["seed"] = _UNSEEDED
        self._all_begun = False

    def reset(
        self,
        seeds: Sequence[int | None],
        chosen: Flags,
        options: Mapping[str, Any],
        rng: np.random.Generator,
    ) -> None:
        """A game with no seed follows on from its last one, as it does at an autoreset."""
        start = _start_from(options)
        for index in np.flatnonzero(chosen).tolist():
            seed = seeds[index]
            last = int(self.games["seed"][index])
            if seed is None:
                seed = int(rng.integers(MAX_SEED)) if last == _UNSEEDED else game_seed(last, 1)
            seed = int(seed) & MAX_SEED
            hand = start.hand or deal_hand(self._deal, seed, 1)
            self.games[index] = seed, *start.board, hand, 1, 0, 0, False, False
        self._all_begun = bool(self.games["round"].all())

    def restore(self, games: NDArray[np.uint8]) -> None:
        self.games[:] = games.view(_GAME)
        self._all_begun = bool(self.games["round"].all())

    def observe(self, restart: Flags | None = None) -> tuple[Floats, Masks]:
        """Observations and masks as they stand, once the flagged games have started anew."""
        count = len(self.games)
        restart = np.zeros(count, np.bool_) if restart is None else restart
        observations, _, masks = self._run(np.zeros(0, np.int64), restart)
        return observations, masks

    def step(
        self, actions: NDArray[np.int64], restart: Flags
    ) -> tuple[Floats, NDArray[np.float64], Masks]:
        """A flagged game starts anew in place of moving. The arrays are the caller's to keep."""
        if not self._all_begun:
            raise ResetNeeded("call reset() before step()")
        if actions.shape != self.games.shape:
            count = len(self.games)
            raise EnvError(f"expected {count} actions, not an array of shape {actions.shape}")
        if self._reward_fn is None:
            return self._run(actions, restart)
        before = [self.position(index) for index in range(len(actions))]
        observations, rewards, masks = self._run(actions, restart)
        with blamed_on("reward", self._reward_name, "on a move"):
            for index in np.flatnonzero(rewards).tolist():  # every legal move scores
                step = Step(before[index], Move.from_action(actions[index]), self.position(index))
                reward = float(self._reward_fn(step))
                rewards[index] = reward
                if not math.isfinite(reward):
                    raise ValueError(f"it returned {reward}")
        return observations, rewards, masks

    def position(self, index: int) -> Position:
        _, top, bottom, hand, round_number, score, *_ = self.games[index].tolist()
        return Position((top, bottom), hand, score, round_number)

    def _run(
        self, actions: NDArray[np.int64], restart: Flags
    ) -> tuple[Floats, NDArray[np.float64], Masks]:
        count = len(self.games)
        observations = np.empty((count, INPUTS), np.float32)
        rewards = np.zeros(count)
        masks = np.empty((count, ACTIONS), np.int8)
        _step(self.games, self._deal, self._shaped, actions, restart, observations, rewards, masks)
        return observations, rewards, masks


def _start_from(options: Mapping[str, Any]) -> Position:
    if unknown := list(options.keys() - {"board", "hand"}):
        raise EnvError(f"there is no reset option {unknown[0]!r}: there are 'board' and 'hand'")
    try:
        board = options.get("board")
        start = Position() if board is None else Position.from_text(board)
        return start.with_hand(options.get("hand") or ())
    except (TilegameError, TypeError) as error:
        raise EnvError(f"cannot start from that board and hand: {error}") from None


@jitable
def _act(game: Any, action: int, shaped: bool) -> float:
    board = game.top, game.bottom
    slot, cell = divmod(action, CELL_COUNT)
    if not (0 <= slot < SLOTS and contains(fits(board, piece_in(game.hand, slot)), cell)):
        game.ended = game.illegal = True
        return 0.0
    piece = piece_in(game.hand, slot)
    after, game.hand, points = apply_action(board, game.hand, action)
    game.top, game.bottom = after
    game.score += points
    return tidiness_reward(board, piece, after) if shaped else float(points)


@kernel
def _step(
    games: NDArray[Any],
    deal: int,
    shaped: bool,
    actions: NDArray[np.int64],
    restart: Flags,
    observations: Floats,
    rewards: NDArray[np.float64],
    masks: Masks,
) -> None:
    """With no actions, the games are only observed."""
    for index in range(len(games)):
        game = games[index]
        if restart[index]:
            game.seed = game_seed(game.seed, 1)
            game.top = game.bottom = game.hand = game.round = game.score = game.moves = 0
            game.ended = game.illegal = False
        elif len(actions):
            game.moves += 1
            if not game.ended:
                rewards[index] = _act(game, actions[index], shaped)
        if not game.hand and game.seed != _UNSEEDED:
            game.round += 1
            game.hand = deal_hand(deal, game.seed, game.round)
        can_move = observe((game.top, game.bottom), game.hand, observations[index], masks[index])
        if not can_move:
            game.ended = True
