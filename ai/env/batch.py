"""The games behind the Gymnasium environments, stepped together by one kernel."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from ai.core.observation import INPUTS, NUMBERS_A_PIECE, PIECE_CODES, write_cells
from ai.core.weights import Floats
from tilegame.engine.bitboard import CELL_COUNT, any_cell, contains
from tilegame.engine.deal import DEALS, Deal, deal_hand
from tilegame.engine.position import Position
from tilegame.engine.rng import MAX_SEED, game_seed
from tilegame.engine.rules import ACTIONS, SLOTS, apply_action, fits, piece_in
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable

_GAME = np.dtype(
    [(name, np.int64) for name in ("seed", "top", "bottom", "hand", "round", "score")]
    + [("ended", np.bool_), ("illegal", np.bool_)],
    align=True,
)


class EnvGames:
    def __init__(self, count: int, deal: Deal, autoreset: bool) -> None:
        if deal not in DEALS:
            raise ValueError(f"the deal must be {' or '.join(DEALS)}, not {deal!r}")
        self._deal, self._autoreset = DEALS.index(deal), autoreset
        self._games = np.zeros(count, _GAME)
        self._begun = False
        self.scores, self.ended = self._games["score"], self._games["ended"]
        self.illegal = self._games["illegal"]
        self.masks = np.zeros((count, ACTIONS), np.int8)

    def reset(self, seeds: Sequence[int]) -> Floats:
        self._games[:] = 0
        self._games["seed"] = [seed & MAX_SEED for seed in seeds]
        self._begun = True
        return self.step(np.zeros(len(self._games), np.int64))[0]

    def step(self, actions: NDArray[np.int64]) -> tuple[Floats, NDArray[np.float64]]:
        """Observations and rewards. Like the masks, they are new arrays that a caller may keep."""
        count = len(self._games)
        if not self._begun:
            raise ResetNeeded("call reset() before step()")
        if actions.shape != (count,):
            raise ValueError(f"expected {count} actions, not an array of shape {actions.shape}")
        observations, rewards = np.empty((count, INPUTS), np.float32), np.zeros(count)
        self.masks = np.empty((count, ACTIONS), np.int8)
        _step(self._games, self._deal, self._autoreset, actions, rewards, observations, self.masks)
        return observations, rewards

    def text(self, index: int) -> str:
        game = self._games[index]
        position = Position((int(game["top"]), int(game["bottom"])), int(game["hand"]))
        hand = " ".join(str(piece or "-") for piece in position.pieces)
        return "\n".join([*position.rows, f"hand: {hand}", f"score: {game['score']}", ""])


@jitable
def _act(game: Any, action: int) -> int:
    board = game.top, game.bottom
    slot, cell = divmod(action, CELL_COUNT)
    if not (0 <= slot < SLOTS and contains(fits(board, piece_in(game.hand, slot)), cell)):
        game.ended = game.illegal = True
        return 0
    (game.top, game.bottom), game.hand, points = apply_action(board, game.hand, action)
    game.score += points
    return points


@jitable
def _observe(game: Any, observation: Floats, mask: NDArray[np.int8]) -> None:
    board, can_move = (game.top, game.bottom), False
    write_cells(observation, 0, board)
    for slot in range(SLOTS):
        piece = piece_in(game.hand, slot)
        for number in range(NUMBERS_A_PIECE):
            observation[CELL_COUNT + slot * NUMBERS_A_PIECE + number] = PIECE_CODES[piece, number]
        cells = fits(board, piece)
        write_cells(mask, slot * CELL_COUNT, cells)
        can_move |= any_cell(cells)
    game.ended |= not can_move


@kernel
def _step(
    games: NDArray[Any],
    deal: int,
    autoreset: bool,
    actions: NDArray[np.int64],
    rewards: NDArray[np.float64],
    observations: Floats,
    masks: NDArray[np.int8],
) -> None:
    for index in range(len(games)):
        game = games[index]
        if game.ended and autoreset:
            game.seed = game_seed(game.seed, 1)
            game.top = game.bottom = game.hand = game.round = game.score = 0
            game.ended = game.illegal = False
        elif game.round and not game.ended:
            rewards[index] = _act(game, actions[index])
        if not game.hand:
            game.round += 1
            game.hand = deal_hand(deal, game.seed, game.round)
        _observe(game, observations[index], masks[index])
