"""The game as a Gymnasium environment: `gymnasium.make("ai.env:tilegame/TenTen-v0")`.

An illegal action changes nothing, earns 0 and ends the episode with `info["illegal_action"]` set.
"""

from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ai.core.observation import INPUTS
from ai.core.weights import Floats
from ai.env.batch import EnvGames
from tilegame.engine.deal import Deal
from tilegame.engine.rng import MAX_SEED
from tilegame.engine.rules import ACTIONS

Info = dict[str, Any]
Flags = NDArray[np.bool_]


def _spaces() -> tuple[spaces.Space[Any], spaces.Space[Any]]:
    return spaces.Box(0, 1, (INPUTS,), np.float32), spaces.Discrete(ACTIONS)


class TenTenEnv(gymnasium.Env[Floats, int]):
    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, deal: Deal = "classic", render_mode: str | None = None) -> None:
        self.observation_space, self.action_space = _spaces()
        self.render_mode = render_mode
        self._games = EnvGames(1, deal, autoreset=False)
        self._action = np.zeros(1, np.int64)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        """With a seed, the hands are those of `tilegame play --seed`."""
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(MAX_SEED))
        return self._games.reset([seed])[0], self._info()

    def step(self, action: int) -> tuple[Floats, float, bool, bool, Info]:
        self._action[0] = action
        observations, rewards = self._games.step(self._action)
        return observations[0], float(rewards[0]), bool(self._games.ended[0]), False, self._info()

    def action_masks(self) -> Flags:
        return np.array(self._games.masks[0], np.bool_)

    def render(self) -> Any:
        return self._games.text(0) if self.render_mode == "ansi" else None

    def _info(self) -> Info:
        games = self._games
        return {
            "action_mask": games.masks[0],
            "score": int(games.scores[0]),
            "illegal_action": bool(games.illegal[0]),
        }


class TenTenVectorEnv(VectorEnv[Floats, Any, Any]):
    """Many games in one kernel call. The step after a game's end ignores its action and resets."""

    metadata: ClassVar[dict[str, Any]] = {  # type: ignore[misc]
        **TenTenEnv.metadata,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self, num_envs: int = 1, deal: Deal = "classic", render_mode: str | None = None
    ) -> None:
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space, self.single_action_space = _spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._games = EnvGames(num_envs, deal, autoreset=True)

    def reset(
        self, *, seed: int | list[int] | None = None, options: Info | None = None
    ) -> tuple[Floats, Info]:
        """One seed stands for that seed and the following ones, a game each."""
        super().reset(seed=seed[0] if isinstance(seed, list) else seed)
        if seed is None:
            seed = self.np_random.integers(MAX_SEED, size=self.num_envs).tolist()
        seeds = seed if isinstance(seed, list) else [seed + n for n in range(self.num_envs)]
        return self._games.reset(seeds), self._info()

    def step(self, actions: Any) -> tuple[Floats, NDArray[np.float64], Flags, Flags, Info]:
        observations, rewards = self._games.step(np.ascontiguousarray(actions, np.int64))
        truncated = np.zeros(self.num_envs, np.bool_)
        return observations, rewards, self._games.ended.copy(), truncated, self._info()

    def action_masks(self) -> Flags:
        return self._games.masks.astype(np.bool_)

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        return tuple(map(self._games.text, range(self.num_envs)))

    def _info(self) -> Info:
        games = self._games
        info = {
            "action_mask": games.masks,
            "score": games.scores.copy(),
            "illegal_action": games.illegal.copy(),
        }
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
