"""The Gymnasium environments: one game, and many in one kernel call.

An illegal action changes nothing, earns 0 and ends the episode with `info["illegal_action"]` set.
"""

import copy
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ai.core.observation import INPUTS
from ai.core.weights import Floats
from ai.env.batch import EnvBatch, EnvError, Flags, Masks, Reward
from ai.env.picture import draw_position
from tilegame.engine.deal import Deal
from tilegame.engine.position import Position
from tilegame.engine.rules import ACTIONS

Info = dict[str, Any]
_METADATA: Info = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}
_YES = np.ones(1, np.bool_)
_NO = np.zeros(1, np.bool_)


def _spaces() -> tuple[spaces.Space[Any], spaces.Space[Any]]:
    return spaces.Box(0, 1, (INPUTS,), np.float32), spaces.Discrete(ACTIONS)


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *_METADATA["render_modes"]):
        raise EnvError(f"the render mode must be 'ansi' or 'rgb_array', not {mode!r}")
    return mode


def rendered(position: Position, mode: str | None) -> Any:
    if mode is None:
        return None
    if mode == "ansi":
        return f"{position}\n"
    return draw_position(position)


class TenTenEnv(gymnasium.Env[Floats, int]):
    metadata = _METADATA

    def __init__(
        self, deal: Deal = "classic", render_mode: str | None = None, reward: Reward = "points"
    ) -> None:
        self.observation_space, self.action_space = _spaces()
        self.render_mode = checked_render_mode(render_mode)
        self.batch = EnvBatch(1, deal, reward)
        self._action = np.zeros(1, np.int64)

    @property
    def position(self) -> Position:
        return self.batch.position(0)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        """With a seed, the hands are those of `tilegame play --seed`."""
        super().reset(seed=seed)
        self.batch.reset([seed], _YES, options or {}, self.np_random)
        observations, masks = self.batch.observe()
        return observations[0], {"action_mask": masks[0], "score": 0, "illegal_action": False}

    def step(self, action: int) -> tuple[Floats, float, bool, bool, Info]:
        self._action[0] = action
        observations, rewards, masks = self.batch.step(self._action, _NO)
        *_, score, _, ended, illegal = self.batch.games.item(0)
        info = {"action_mask": masks[0], "score": score, "illegal_action": illegal}
        return observations[0], rewards.item(0), bool(ended), False, info

    def state_dict(self) -> Info:
        """So that a learner's checkpoint can hold the game."""
        return {"games": self.batch.games.view(np.uint8)}

    def load_state_dict(self, state: Info) -> None:
        self.batch.restore(state["games"])

    def action_masks(self) -> Flags:
        return np.array(self.batch.observe()[1][0], np.bool_)

    def render(self) -> Any:
        return rendered(self.position, self.render_mode)


class TenTenVectorEnv(VectorEnv[Floats, Any, Any]):
    """Behaves as Gymnasium's `SyncVectorEnv` over `TenTenEnv` does, which a test checks."""

    def __init__(
        self,
        num_envs: int = 1,
        deal: Deal = "classic",
        render_mode: str | None = None,
        reward: Reward = "points",
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        if num_envs < 1 or (max_episode_steps is not None and max_episode_steps < 1):
            raise EnvError("num_envs and max_episode_steps must be at least 1")
        self.num_envs = num_envs
        self.render_mode = checked_render_mode(render_mode)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**_METADATA, "autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = _spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.batch = EnvBatch(num_envs, deal, reward)
        self._most_moves = max_episode_steps or np.inf
        self._awaits_reset = np.zeros(num_envs, np.bool_)

    @property
    def positions(self) -> tuple[Position, ...]:
        return tuple(map(self.batch.position, range(self.num_envs)))

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Floats, Info]:
        """One seed stands for that seed and the following ones, a game each."""
        options = dict(options or {})
        count = self.num_envs
        chosen = np.asarray(options.pop("reset_mask", np.ones(count, np.bool_)))
        if chosen.shape != (count,) or chosen.dtype != np.bool_:
            raise EnvError(f"reset_mask must be an array of {count} booleans")
        seeds: Sequence[int | None] = [None] * count
        if isinstance(seed, int | Integral):
            super().reset(seed=int(seed))
            seeds = range(int(seed), int(seed) + count)
        elif seed is not None:
            seeds = seed
        if len(seeds) != count:
            raise EnvError(f"expected {count} seeds, one for each game, not {len(seeds)}")
        self.batch.reset(seeds, chosen, options, self.np_random)
        self._awaits_reset[chosen] = False
        observations, masks = self.batch.observe()
        return observations, self._info(masks, chosen)

    def step(self, actions: Any) -> tuple[Floats, NDArray[np.float64], Flags, Flags, Info]:
        if self.autoreset_mode == AutoresetMode.DISABLED and self._awaits_reset.any():
            raise ResetNeeded("a game has ended: call reset() with a reset_mask before step()")
        actions = np.ascontiguousarray(actions, np.int64)
        games = self.batch.games
        observations, rewards, masks = self.batch.step(actions, self._awaits_reset)
        terminated = games["ended"].copy()
        truncated = games["moves"] >= self._most_moves
        done = terminated | truncated
        final = Info()
        if self.autoreset_mode != AutoresetMode.SAME_STEP:
            self._awaits_reset = done
        elif done.any():
            last_seen = np.full(self.num_envs, None, object)
            for index in np.flatnonzero(done):
                last_seen[index] = observations[index].copy()
            final = _flagged({"final_obs": last_seen, "final_info": self._info(masks, done)}, done)
            observations, masks = self.batch.observe(restart=done)
        return observations, rewards, terminated, truncated, self._info(masks) | final

    def state_dict(self) -> Info:
        """So that a learner's checkpoint can hold the games."""
        return {"games": self.batch.games.view(np.uint8), "awaits_reset": self._awaits_reset}

    def load_state_dict(self, state: Info) -> None:
        self.batch.restore(state["games"])
        self._awaits_reset = state["awaits_reset"].copy()

    def action_masks(self) -> Flags:
        return self.batch.observe()[1].astype(np.bool_)

    def call(self, name: str, *arguments: Any, **options: Any) -> tuple[Any, ...]:
        """For each game, what a single environment's method returns, or its attribute's value."""
        results = []
        for index in range(self.num_envs):
            found = getattr(self._single(index), name)
            results.append(found(*arguments, **options) if callable(found) else found)
        return tuple(results)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def _single(self, index: int) -> TenTenEnv:
        """One of the games, and not a copy of it."""
        single = TenTenEnv(render_mode=self.render_mode)
        single.batch = copy.copy(self.batch)
        single.batch.games = self.batch.games[index : index + 1]
        return single

    def render(self) -> Any:
        return tuple(rendered(position, self.render_mode) for position in self.positions)

    def _info(self, masks: Masks, chosen: Flags | None = None) -> Info:
        games = self.batch.games
        info = {
            "action_mask": masks,
            "score": games["score"].copy(),
            "illegal_action": games["illegal"].copy(),
        }
        if chosen is None:
            return _flagged(info, np.ones(self.num_envs, np.bool_))
        for values in info.values():
            values[~chosen] = 0
        return _flagged(info, chosen)


def _flagged(info: Info, chosen: Flags) -> Info:
    """Gymnasium's way to say which games each entry is about."""
    return info | {f"_{key}": chosen.copy() for key in info}
