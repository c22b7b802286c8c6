"""Deep Q-learning as a course teaches it (Mnih et al., 2015), in plain torch.

Read `TextbookLearner.update` first: act, remember, sample, and move Q(s, a) towards
r + γ·max Q(s′, a′).
"""

import copy
from itertools import pairwise
from typing import Any, NamedTuple

import gymnasium
import torch
from gymnasium.vector import AutoresetMode
from torch import Tensor, nn

from ai.core.observation import INPUTS
from ai.dqn.settings import TextbookSettings
from ai.env import ENV_ID
from tilegame.engine.rules import ACTIONS

REWARD_SCALE = {"points": 0.1}
"""Networks learn best when their targets are about 1."""


def q_network(hidden: tuple[int, ...]) -> nn.Sequential:
    """From an observation to a Q-value for each of the 300 actions."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise((INPUTS, *hidden)):
        layers += [nn.Linear(inputs, outputs), nn.ReLU()]
    return nn.Sequential(*layers, nn.Linear(hidden[-1], ACTIONS))


def masked(q_values: Tensor, legal: Tensor) -> Tensor:
    """Illegal actions sink so low that no max or argmax picks one."""
    return q_values + 1e9 * (legal.float() - 1)


class Transition(NamedTuple):
    """A batch of (s, a, r, s′, done). Over n steps, r is the discounted sum and s′ the last."""

    state: Tensor
    action: Tensor
    reward: Tensor
    next_state: Tensor
    done: Tensor
    next_legal: Tensor


class ReplayBuffer:
    """A ring with a row for each time step and a column for each game, so s′ is in a later row."""

    def __init__(self, rows: int, num_envs: int) -> None:
        self.states = torch.zeros(rows, num_envs, INPUTS, dtype=torch.float16)
        self.legal = torch.zeros(rows, num_envs, ACTIONS, dtype=torch.int8)
        self.actions = torch.zeros(rows, num_envs, dtype=torch.int64)
        self.rewards, self.dones = torch.zeros(rows, num_envs), torch.zeros(rows, num_envs)

    def add(self, step: int, state: Any, legal: Any, action: Any, reward: Any, done: Any) -> None:
        stores = self.states, self.legal, self.actions, self.rewards, self.dones
        for store, value in zip(stores, (state, legal, action, reward, done), strict=True):
            store[step % len(store)] = torch.as_tensor(value)

    def sample(self, step: int, settings: TextbookSettings, rng: torch.Generator) -> Transition:
        """Random transitions whose next state is known by now, or with no replay the newest."""
        (rows, num_envs), n = self.actions.shape, settings.n_step
        stored = (min(step + 1, rows) - n) * num_envs
        if settings.replay:
            age = torch.randint(stored, (settings.batch,), generator=rng)
        else:
            age = torch.arange(min(settings.batch, stored))
        time, env = step - n - age // num_envs, age % num_envs

        reward, alive = torch.zeros(len(age)), torch.ones(len(age))
        for later in range(n):
            reward += alive * settings.gamma**later * self.rewards[(time + later) % rows, env]
            alive *= 1 - self.dones[(time + later) % rows, env]
        now, then = (time % rows, env), ((time + n) % rows, env)
        state, next_state = self.states[now].float(), self.states[then].float()
        return Transition(state, self.actions[now], reward, next_state, 1 - alive, self.legal[then])


class TextbookLearner:
    def __init__(self, settings: TextbookSettings, seed: int, device: torch.device) -> None:
        self.settings, self.device = settings, device
        # A game that ends starts again in the same step, so every step is a real transition.
        self.envs = gymnasium.make_vec(
            ENV_ID,
            settings.games,
            deal=settings.deal,
            reward=settings.reward,
            autoreset_mode=AutoresetMode.SAME_STEP,
        )
        state, info = self.envs.reset(seed=seed)
        self.state, self.legal = torch.as_tensor(state), torch.as_tensor(info["action_mask"])
        self.network = q_network(settings.hidden).to(device)
        self.target_network = copy.deepcopy(self.network).requires_grad_(False)
        self.optimiser = torch.optim.RMSprop(self.network.parameters(), momentum=settings.momentum)
        self.buffer = ReplayBuffer(
            settings.buffer // settings.games + settings.n_step, settings.games
        )

    def update(self, step: int, progress: float, seed: int) -> dict[str, float]:
        """One move in every game, and one step of gradient descent."""
        settings, rng = self.settings, torch.Generator().manual_seed(seed)

        # Act, and remember what happened.
        action = self.epsilon_greedy(settings.epsilon(progress), rng)
        next_state, reward, done, _, info = self.envs.step(action.numpy())
        reward = reward * REWARD_SCALE.get(settings.reward, 1)
        self.buffer.add(step, self.state, self.legal, action, reward, done)
        self.state, self.legal = torch.as_tensor(next_state), torch.as_tensor(info["action_mask"])
        if step < settings.n_step:
            return {}

        # Move Q(s, a) towards its target.
        batch = Transition(*(t.to(self.device) for t in self.buffer.sample(step, settings, rng)))
        td_target = self.td_target(batch)
        q = self.network(batch.state).gather(1, batch.action[:, None]).squeeze(1)
        loss = nn.functional.huber_loss(q, td_target)
        self.optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        self.optimiser.param_groups[0]["lr"] = settings.step_size(progress)
        self.optimiser.step()

        # The target network follows slowly, so that the targets hold still.
        with torch.no_grad():
            tau = settings.target_step
            pairs = zip(self.target_network.parameters(), self.network.parameters(), strict=True)
            for target, online in pairs:
                target.lerp_(online, tau)
            td_error = (td_target - q).abs().mean()
        return {"loss": loss.item(), "td_error": td_error.item(), "mean_q": q.mean().item()}

    @torch.no_grad()
    def epsilon_greedy(self, epsilon: float, rng: torch.Generator) -> Tensor:
        """In each game the legal action of highest Q-value or, with chance ε, any legal action."""
        q_values = self.network(self.state.to(self.device)).cpu()
        explores = torch.rand(len(q_values), generator=rng) < epsilon
        q_values[explores] = torch.rand(int(explores.sum()), ACTIONS, generator=rng)
        return masked(q_values, self.legal).argmax(dim=1)

    @torch.no_grad()
    def td_target(self, batch: Transition) -> Tensor:
        """r + γⁿ·Q(s′, best action), where a lost game has no future."""
        settings = self.settings
        next_q: Tensor = self.target_network(batch.next_state)
        # Double DQN (van Hasselt et al., 2016) keeps one network's errors from picking themselves.
        chooser = self.network(batch.next_state) if settings.double else next_q
        if settings.mask_target:
            chooser = masked(chooser, batch.next_legal)
        next_value = next_q.gather(1, chooser.argmax(dim=1, keepdim=True)).squeeze(1)
        return batch.reward + (1 - batch.done) * next_value * settings.gamma**settings.n_step
