"""Deep Q-learning as a course teaches it (Mnih et al., 2015), in plain torch.

Read `TextbookLearner.update` first: act, remember, sample, and move Q(s, a) towards
r + γ·max Q(s′, a′).
"""

import copy
from contextlib import AbstractContextManager
from itertools import pairwise
from typing import Any, NamedTuple

import gymnasium
import torch
from gymnasium.vector import AutoresetMode
from torch import Tensor, nn

from ai.agent import Agent
from ai.core.observation import INPUTS, action_mask, observation
from ai.core.weights import Weights
from ai.dqn import export
from ai.dqn.agent import DqnAgent
from ai.dqn.model import KIND
from ai.dqn.settings import TextbookSettings
from ai.env import ENV_ID
from ai.training.learner import Learner
from ai.training.torch_setup import set_learning_rate, small_matrices
from tilegame.engine.position import Position
from tilegame.engine.rules import ACTIONS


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
        self.rewards = torch.zeros(rows, num_envs)
        self.dones = torch.zeros(rows, num_envs)

    def add(self, step: int, state: Any, legal: Any, action: Any, reward: Any, done: Any) -> None:
        stores = self.states, self.legal, self.actions, self.rewards, self.dones
        for store, value in zip(stores, (state, legal, action, reward, done), strict=True):
            store[step % len(store)] = torch.as_tensor(value)

    def sample(self, step: int, settings: TextbookSettings, rng: torch.Generator) -> Transition:
        """Random transitions whose next state is known by now, or with no replay the newest."""
        rows, num_envs = self.actions.shape
        n = settings.n_step
        stored = (min(step + 1, rows) - n) * num_envs
        if settings.replay:
            age = torch.randint(stored, (settings.batch,), generator=rng)
        else:
            age = torch.arange(min(settings.batch, stored))
        time = step - n - age // num_envs
        env = age % num_envs

        reward = torch.zeros(len(age))
        alive = torch.ones(len(age))
        for later in range(n):
            reward += alive * settings.gamma**later * self.rewards[(time + later) % rows, env]
            alive *= 1 - self.dones[(time + later) % rows, env]
        now = time % rows, env
        then = (time + n) % rows, env
        state = self.states[now].float()
        next_state = self.states[then].float()
        return Transition(state, self.actions[now], reward, next_state, 1 - alive, self.legal[then])


class TextbookLearner(Learner):
    """To try another network, edit `make_network` here, or override it in a subclass."""

    Settings = TextbookSettings
    settings: TextbookSettings
    training_only = ("envs", "state", "legal", "target_network", "buffer")

    def __init__(self, settings: TextbookSettings, device: str = "cpu") -> None:
        super().__init__(settings, device)
        # A game that ends starts again in the same step, so every step is a real transition.
        self.envs = gymnasium.make_vec(
            ENV_ID,
            settings.games,
            deal=settings.deal,
            reward=settings.reward,
            autoreset_mode=AutoresetMode.SAME_STEP,
        )
        self.look(*self.envs.reset(seed=self.training_seed))
        self.network = self.make_network().to(device)
        export.check_q_network(self.network, device)
        self.target_network = copy.deepcopy(self.network).requires_grad_(False).eval()
        self.optimiser = torch.optim.RMSprop(self.network.parameters(), momentum=settings.momentum)
        rows = settings.buffer // settings.games + settings.n_step
        self.buffer = ReplayBuffer(rows, settings.games)

    def make_network(self) -> nn.Module:
        """From an observation to a Q-value for each of the 300 actions."""
        sizes = INPUTS, *self.settings.hidden
        layers: list[nn.Module] = []
        for inputs, outputs in pairwise(sizes):
            layers += [nn.Linear(inputs, outputs), nn.ReLU()]
        return nn.Sequential(*layers, nn.Linear(sizes[-1], ACTIONS))

    def look(self, state: Any, info: dict[str, Any]) -> None:
        self.state = torch.as_tensor(state)
        self.legal = torch.as_tensor(info["action_mask"])

    def update(self, step: int, progress: float, seed: int) -> dict[str, float]:
        """One move in every game, and one step of gradient descent."""
        settings = self.settings
        rng = torch.Generator().manual_seed(seed)

        # Act, and remember what happened.
        action = self.epsilon_greedy(settings.epsilon(progress), rng)
        next_state, reward, done, _, info = self.envs.step(action.numpy())
        self.buffer.add(step, self.state, self.legal, action, settings.reward_scale * reward, done)
        self.look(next_state, info)
        if step < settings.n_step:
            return {}

        # Move Q(s, a) towards its target.
        batch = Transition(*(t.to(self.device) for t in self.buffer.sample(step, settings, rng)))
        td_target = self.td_target(batch)
        q = self.network(batch.state).gather(1, batch.action[:, None]).squeeze(1)
        loss = nn.functional.huber_loss(q, td_target)
        self.optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        set_learning_rate(self.optimiser, settings.step_size(progress))
        self.optimiser.step()

        self.update_target_network()
        td_error = (td_target - q).abs().mean()
        return {"loss": loss.item(), "td_error": td_error.item(), "mean_q": q.mean().item()}

    @torch.no_grad()
    def update_target_network(self) -> None:
        """It follows slowly, so that the targets hold still."""
        online = self.network.state_dict()
        for name, target in self.target_network.state_dict().items():
            if target.is_floating_point():
                target.lerp_(online[name], self.settings.target_step)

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

    @torch.no_grad()
    def q_values(self, position: Position) -> Tensor:
        state = torch.from_numpy(observation(position)).to(self.device)
        q_values: Tensor = self.network(state[None])[0].cpu()
        return q_values

    def choose(self, position: Position) -> int:
        legal = torch.from_numpy(action_mask(position))
        return int(masked(self.q_values(position), legal).argmax())

    # The rest fits it to the training loop.

    def running(self) -> AbstractContextManager[object]:
        return small_matrices()

    def status(self, steps: int, progress: float) -> dict[str, float]:
        return self.settings.status(steps, progress)

    def model(self) -> Weights:
        """A plain network is saved so that it plays without torch, and any other as it is."""
        plain = export.plain_model(self) if type(self) is TextbookLearner else None
        return plain or super().model()

    def player(self, model: Weights) -> Agent:
        return DqnAgent(model) if model.kind == KIND else super().player(model)
