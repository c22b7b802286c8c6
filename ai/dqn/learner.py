"""Deep Q-learning, top to bottom: play, remember, work out targets, and move Q towards them."""

import copy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch import Tensor

from ai.core.weights import Floats
from ai.dqn import batches
from ai.dqn.batches import Integers, Moves
from ai.dqn.buffer import SAMPLE, ReplayBuffer, Samples
from ai.dqn.canonical import Canonicalisation
from ai.dqn.loss import add_future, loss_and_gradient
from ai.dqn.network import QNetwork
from ai.dqn.reward import Rewarding
from ai.dqn.settings import DqnSettings
from tilegame.engine.deal import DEALS
from tilegame.engine.rng import TRAINING, fold_in
from tilegame.engine.rules import ACTIONS

_WARM_UP = 0.02
"""The share of a run over which the learning rate rises, while RMSprop's averages settle."""


class Learner:
    def __init__(self, settings: DqnSettings, device: torch.device) -> None:
        self.settings, self.device = settings, device
        self.view = Canonicalisation(
            settings.sort_hand, settings.turn_board, settings.centre_outputs
        )
        self.rewarding = Rewarding(settings.reward == "points", float(settings.size_credit))
        self._seed = fold_in(settings.seed or 0, TRAINING)
        self.online = QNetwork(settings, torch.Generator().manual_seed(self._seed)).to(device)
        self.target = copy.deepcopy(self.online).requires_grad_(False)
        self.weights = [weight for weight in self.online.parameters() if weight.requires_grad]
        self.optimiser = torch.optim.RMSprop(self.weights, momentum=settings.momentum, foreach=True)
        self.buffer = ReplayBuffer(settings.buffer)
        self.games = np.zeros(settings.games, SAMPLE)
        self.helper = ThreadPoolExecutor(1, initializer=torch.set_flush_denormal, initargs=(True,))

    def update(self, number: int, progress: float) -> dict[str, float]:
        """One move in every game, and one step of RMSprop."""
        settings = self.settings
        epsilon, learning_rate = self.epsilon(progress), self.learning_rate(progress)
        # All randomness comes from the update's number, so a resumed run needs no saved generator.
        seed = fold_in(self._seed, number)
        batches.deal_hands(self.games, self.view, DEALS.index(settings.deal), fold_in(seed, 0))
        if not self.buffer.added:  # something to learn from
            self.play(self.games, 1.0, seed)
            self.buffer.add(self.games)
        if settings.replay:
            batch = self.buffer.draw(settings.batch, np.random.default_rng(seed))
        else:
            batch = self.buffer.newest(settings.batch)

        # Each of two threads takes half of the games and half of the batch.
        def half(which: int) -> tuple[Samples, float, tuple[Tensor, ...]]:
            games = self.play(_half(self.games, which), epsilon, fold_in(seed, 1 + which))
            return games, *self.gradients(_half(batch, which), len(batch))

        other_half = self.helper.submit(half, 1)
        games, loss, gradients = half(0)
        other_games, other_loss, other_gradients = other_half.result()
        self.buffer.add(self.games)
        self.games[: len(games)], self.games[len(games) :] = games, other_games

        for weight, first, second in zip(self.weights, gradients, other_gradients, strict=True):
            weight.grad = first.add_(second)
        self.descend(learning_rate)
        return {"loss": loss + other_loss, "epsilon": epsilon, "learning_rate": learning_rate}

    def play(self, games: Samples, epsilon: float, seed: int) -> Samples:
        """Note an ε-greedy move in each game, and return the positions that follow."""
        cells, pieces, moves = batches.encode(games, self.view)
        chosen = batches.best_outputs(self._q(self.online, cells, pieces), moves, 1)
        batches.explore(chosen[:, 0], moves, epsilon, seed)
        games["output"] = chosen[:, 0]
        return batches.following(games, chosen, self.view)

    def gradients(self, batch: Samples, batch_size: int) -> tuple[float, tuple[Tensor, ...]]:
        settings = self.settings
        cells, pieces, moves = batches.encode(batch, self.view)
        if not settings.all_moves:
            moves.outputs[:, 0], moves.counts[:] = batch["output"], 1
        targets = self.targets(batch, moves)

        # The last piece of a hand has no stand-in, so a poor place for it is always played.
        emphasis = 1 / (pieces > 0).sum(axis=1) if settings.weigh_by_hand else np.ones(len(batch))

        q = self.online(self._tensor(cells), self._tensor(pieces))
        slopes, scratch = np.zeros_like(targets), np.empty((2, ACTIONS), np.float32)
        ranking, temperature = float(settings.ranking), float(settings.temperature)
        values = q.detach().cpu().numpy()
        loss = loss_and_gradient(
            values, targets, moves, emphasis, ranking, temperature, slopes, scratch
        )
        gradients = torch.autograd.grad(q, self.weights, self._tensor(slopes).div_(batch_size))
        return loss / batch_size, gradients

    def targets(self, batch: Samples, moves: Moves) -> Floats:
        """What each move's Q-value should be: its reward, plus γ times the next value."""
        settings = self.settings
        targets = batches.price(batch, moves, self.view, self.rewarding)
        if settings.gamma:
            count = settings.lookahead if settings.all_moves else 1
            looked_at = batches.best_outputs(targets, moves, count)
            values = self.values(batches.following(batch, looked_at, self.view))
            add_future(targets, moves, looked_at, settings.gamma * values.reshape(-1, count))
        return targets

    def values(self, positions: Samples) -> Floats:
        """The target network's best Q-value in each position, or 0 where the game is lost."""
        cells, pieces, moves = batches.encode(positions, self.view)
        q = self._q(self.target, cells, pieces)
        if self.settings.mask_target:
            best = q[np.arange(len(q)), batches.best_outputs(q, moves, 1)[:, 0]]
        else:
            best = q.max(axis=1)
        return np.where(moves.counts > 0, best, np.float32(0))

    def descend(self, learning_rate: float) -> None:
        """Step down the gradient, and draw the target network a little way after."""
        self.optimiser.param_groups[0]["lr"] = learning_rate
        self.optimiser.step()
        with torch.no_grad():
            for layer in self.online.layers:
                layer.weight.mul_(1 - learning_rate * self.settings.weight_decay)
            for lagging, leading in zip(
                self.target.parameters(), self.online.parameters(), strict=True
            ):
                lagging.lerp_(leading, self.settings.target_step)

    def epsilon(self, progress: float) -> float:
        settings = self.settings
        fallen = min(1.0, progress / settings.epsilon_decay)
        return settings.epsilon_start + fallen * (settings.epsilon_end - settings.epsilon_start)

    def learning_rate(self, progress: float) -> float:
        rising = 0.05 + progress / _WARM_UP
        falling = 1 - progress if self.settings.anneal else 1
        return self.settings.learning_rate * min(rising, falling)

    def _q(self, network: QNetwork, cells: Floats, pieces: Integers) -> Floats:
        with torch.no_grad():
            q: Floats = network(self._tensor(cells), self._tensor(pieces)).cpu().numpy()
        return q

    def _tensor(self, array: Floats | Integers) -> Tensor:
        return torch.from_numpy(array).to(self.device)


def _half(samples: Samples, which: int) -> Samples:
    middle = len(samples) // 2
    return samples[middle:] if which else samples[:middle]
