"""Temporal-difference learning of afterstate values, in the manner of TD-Gammon (Tesauro, 1995).

A Q-network has to rate 300 moves in one pass. This network rates one board, and the engine shows
it the board after each move. Its targets come from its own estimates one move later.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import nn

from ai.afterstate import model as models
from ai.afterstate.agent import DuelAgent, SoloAgent, new_rater
from ai.afterstate.inputs import AFTERSTATE_WORDS, DUEL_CONTEXT, encode
from ai.afterstate.network import DuelNetwork, SoloNetwork
from ai.afterstate.replay import ReplayBuffer
from ai.afterstate.self_play import play_one_piece, play_one_turn
from ai.afterstate.settings import AfterstateSettings, DuelSettings, SoloSettings
from ai.agent import Agent
from ai.core.weights import Floats, Weights
from ai.evaluation.config import EvalConfig
from ai.tournament.ladder import quick_rating
from ai.training.learner import Learner
from ai.training.run_folder import Metrics
from ai.training.torch_setup import second_core, set_learning_rate, small_matrices
from tilegame.engine.deal import DEALS, piece_chances
from tilegame.engine.duel import DEFAULT_ROUNDS
from tilegame.engine.pieces import PIECES
from tilegame.engine.symmetry import SYMMETRIES

_LEAST_RISK = 1e-30
# Validation takes a few percent of a run.
_ROUNDS_A_STEP = 3
_STEPS_A_DUEL = 150
_MOST_DUELS = 100


class AfterstateLearner(Learner):
    """What the two games share. Each adds a network, and `play`, which gives the targets."""

    settings: AfterstateSettings
    unsaved = ("second_core",)
    context_size = 0

    def __init__(self, settings: AfterstateSettings, device: str, network: nn.Module) -> None:
        super().__init__(settings, device)
        self.network = network.to(device)
        self.optimiser = torch.optim.RMSprop(
            network.parameters(), momentum=settings.momentum, foreach=True
        )
        self.games = np.zeros((settings.games, AFTERSTATE_WORDS), np.int64)
        self.buffer = ReplayBuffer(settings.buffer)
        self.second_core = second_core()

    def play(self, model: Weights, seed: int) -> Floats:
        """Make a move in each of `games`, and return the target of each afterstate as it was."""
        raise NotImplementedError

    def update(self, step: int, progress: float, seed: int) -> Metrics:
        """One step of RMSprop, while a copy of the network plays on the other core."""
        afterstates = self.games.copy()
        playing = self.second_core.submit(self.play, self.model(), seed)
        metrics = self.learn(progress, np.random.default_rng(seed)) if step else {}
        self.buffer.add(afterstates, playing.result())
        return metrics

    def learn(self, progress: float, rng: np.random.Generator) -> Metrics:
        afterstates, stored_targets = self.buffer.sample(self.settings.batch, rng)
        # A board is worth the same in each of its eight turns and mirror images.
        symmetries = rng.integers(SYMMETRIES, size=len(afterstates))
        inputs = torch.from_numpy(encode(afterstates, symmetries, self.context_size))
        targets = torch.from_numpy(stored_targets)

        values = self.network(inputs.to(self.device))
        loss = nn.functional.mse_loss(values, targets.to(self.device))
        self.optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        set_learning_rate(self.optimiser, self.settings.step_size(progress))
        self.optimiser.step()
        return {"loss": loss.item()}

    # The rest fits it to the training loop.

    @contextmanager
    def running(self) -> Iterator[None]:
        with small_matrices(), self.second_core:
            yield

    def status(self, steps: int, progress: float) -> Metrics:
        return self.settings.status(steps, progress)

    def weights(self, kind: str, **facts: Any) -> Weights:
        arrays = {
            name: part.numpy(force=True).copy() for name, part in self.network.named_parameters()
        }
        return Weights(kind, arrays, facts, models.FORMAT)

    def final_model(self, last: Weights, best: Weights, steps: int) -> Weights:
        """It improves to the end of a run, by less than a quick validation can see."""
        return last


class SoloLearner(AfterstateLearner):
    """Learns the log of a board's discounted chance of losing, from losing alone."""

    Settings = SoloSettings
    settings: SoloSettings

    def __init__(self, settings: SoloSettings, device: str = "cpu") -> None:
        super().__init__(settings, device, SoloNetwork(*settings.hidden))

    def play(self, model: Weights, seed: int) -> Floats:
        """A target is an expectation over the next piece, which is lost if it does not fit."""
        settings = self.settings
        log_risks = np.empty((settings.games, len(PIECES)), np.float32)
        network = new_rater(model).network
        play_one_piece(
            network, self.games, DEALS.index(settings.deal), settings.epsilon, seed, log_risks
        )

        risks_later = settings.gamma * np.exp(np.minimum(log_risks, 0))
        risks = np.where(log_risks == np.inf, 1, risks_later)
        expected = (risks * piece_chances(settings.deal)[1:]).sum(axis=1)
        return np.asarray(np.log(expected + _LEAST_RISK), np.float32)

    def model(self) -> Weights:
        return self.weights(models.SOLO_KIND, size_credit=self.settings.size_credit)

    def player(self, model: Weights) -> Agent:
        return SoloAgent(model)

    def validate(self, model: Weights, steps: int) -> Metrics:
        return self.score_in_rounds(self.player(model), _ROUNDS_A_STEP * steps)


class DuelLearner(AfterstateLearner):
    """Learns what the player who has just moved will gain on the other, by playing itself."""

    Settings = DuelSettings
    settings: DuelSettings
    context_size = DUEL_CONTEXT

    def __init__(self, settings: DuelSettings, device: str = "cpu") -> None:
        first, second = settings.hidden
        super().__init__(settings, device, DuelNetwork(first, second, settings.line_filters))
        self.rounds = np.arange(settings.games) % DEFAULT_ROUNDS
        """That each game is in. They differ, so that the games do not all end together."""

    def play(self, model: Weights, seed: int) -> Floats:
        """A target is γ times the best that the next turn offers: its points, and its value."""
        settings = self.settings
        gains = np.empty(settings.games, np.float32)
        deal = DEALS.index(settings.deal)
        play_one_turn(
            new_rater(model), self.games, self.rounds, deal, settings.epsilon, seed, gains
        )
        return np.float32(settings.gamma) * gains

    def model(self) -> Weights:
        return self.weights(models.DUEL_KIND)

    def player(self, model: Weights) -> Agent:
        return DuelAgent(model, DEFAULT_ROUNDS)

    def validate(self, model: Weights, steps: int) -> Metrics:
        games = min(max(2, steps // _STEPS_A_DUEL), _MOST_DUELS)
        config = EvalConfig(
            self.settings.deal, self.validation_seed, games, None, DEFAULT_ROUNDS, "duel"
        )
        return {"score": quick_rating(self.player(model), config)}
