"""Fits the DQN learner to the training loop: devices, validation and checkpoints."""

from dataclasses import replace

import numpy as np
import torch

from ai.core.weights import Arrays, Weights
from ai.dqn.agent import DqnAgent
from ai.dqn.learner import Learner
from ai.dqn.settings import DqnSettings
from ai.evaluation.runner import EvalConfig, mean_score
from ai.training.loop import Metrics
from tilegame.engine.rng import VALIDATION, fold_in
from tilegame.errors import TilegameError

_ROUND_LIMIT = 5_000


def find_device(name: str) -> torch.device:
    available = torch.cuda.is_available() if name == "cuda" else torch.backends.mps.is_available()
    if name != "cpu" and not available:
        raise TilegameError(
            f"--device {name} is not available: torch {torch.__version__} finds no such device "
            "here. Leave the option out to train on the CPU"
        )
    return torch.device(name)


class DqnTrainer:
    def __init__(self, settings: DqnSettings, device: str = "cpu") -> None:
        self._settings = settings
        self._learner = Learner(settings, find_device(device))
        # The learner runs two threads of its own, which on matrices this small beats torch's.
        torch.set_num_threads(1)

    def warm_up(self) -> None:
        # RMSprop's averages for a dead unit decay into denormal numbers, which are very slow.
        torch.set_flush_denormal(True)
        small = replace(self._settings, games=4, batch=4, buffer=4)
        spare = Learner(small, self._learner.device)
        spare.update(0, 0.0)
        spare.helper.shutdown()

    def close(self) -> None:
        torch.set_flush_denormal(False)
        self._learner.helper.shutdown()

    def step(self, number: int, progress: float) -> Metrics:
        return self._learner.update(number, progress)

    def model(self) -> Weights:
        return self._learner.online.export(self._learner.view)

    def agent(self, model: Weights) -> DqnAgent:
        return DqnAgent(model)

    def score(self, model: Weights, steps: int) -> float:
        seed, games = fold_in(self._settings.seed or 0, VALIDATION), min(2_000, max(20, steps // 6))
        config = EvalConfig(self._settings.deal, seed, games, round_limit=_ROUND_LIMIT)
        return mean_score(DqnAgent(model), config, threads=2)

    def better(self, last: Weights, best: Weights, steps: int) -> Weights:
        """The best of many quick checks owes much to luck, so it meets the last in a longer one."""
        return max(last, best, key=lambda model: self.score(model, steps // 4))

    def state(self) -> Arrays:
        learner = self._learner
        arrays = {name: tensor.detach().cpu().numpy() for name, tensor in self._tensors().items()}
        return arrays | {
            "buffer": learner.buffer.samples.view(np.int64),
            "buffer.added": np.array([learner.buffer.added]),
            "games": learner.games.view(np.int64),
        }

    def restore(self, state: Arrays) -> None:
        learner = self._learner
        with torch.no_grad():
            for name, tensor in self._tensors().items():
                tensor.copy_(torch.tensor(state[name]))
        learner.buffer.samples.view(np.int64)[:] = state["buffer"]
        learner.buffer.added = int(state["buffer.added"][0])
        learner.games.view(np.int64)[:] = state["games"]

    def _tensors(self) -> dict[str, torch.Tensor]:
        learner = self._learner
        tensors: dict[str, torch.Tensor] = {}
        for role, network in (("online", learner.online), ("target", learner.target)):
            tensors |= dict(network.named_parameters(role))
        for number, weight in enumerate(learner.weights):
            # RMSprop would only create these at its first step.
            averages = learner.optimiser.state[weight]
            averages.setdefault("step", torch.zeros(()))
            for name in ("square_avg", "momentum_buffer"):
                average = averages.setdefault(name, torch.zeros_like(weight))
                tensors[f"rmsprop.{number}.{name}"] = average
        return tensors
