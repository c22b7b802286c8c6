"""Fits the two learners to the training loop: devices, validation, models and checkpoints."""

from typing import Any

import numpy as np
import torch

from ai.core.observation import PIECE_CODES
from ai.core.weights import Arrays, Weights
from ai.dqn.agent import DqnAgent
from ai.dqn.canonical import Canonicalisation
from ai.dqn.model import Layer, new_model
from ai.dqn.network import USUAL_FILL
from ai.dqn.settings import DqnSettings, DqvSettings, TextbookSettings
from ai.evaluation.config import EvalConfig
from ai.evaluation.runner import play_games
from ai.training.loop import Metrics
from tilegame.engine.bitboard import CELL_COUNT
from tilegame.engine.rng import TRAINING, VALIDATION, fold_in
from tilegame.engine.rules import SLOTS
from tilegame.errors import OptionError

_ROUNDS_A_STEP, _FEWEST_ROUNDS, _MOST_ROUNDS = 12, 600, 500_000
"""Validation plays a number of rounds, so that its cost does not grow as the games get longer."""


def find_device(name: str) -> torch.device:
    available = torch.cuda.is_available() if name == "cuda" else torch.backends.mps.is_available()
    if name != "cpu" and not available:
        raise OptionError(
            f"`device` {name} is not available: torch {torch.__version__} finds no such device "
            "here. Leave the option out to train on the CPU"
        )
    return torch.device(name)


class _DqnTrainer:
    def __init__(self, learner_class: Any, settings: DqnSettings, device: str) -> None:
        self._settings, self._seed = settings, fold_in(settings.seed or 0, TRAINING)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self._seed)
            self.learner = learner_class(settings, self._seed, find_device(device))
        self._usual = torch.get_num_threads(), torch.get_float32_matmul_precision()
        self._earlier_steps = np.zeros(1, np.int64)
        """Those of the runs that this one goes on from."""

    def warm_up(self) -> None:
        torch.set_num_threads(1)  # on matrices this small, more threads only get in the way
        torch.set_float32_matmul_precision("medium")  # twice as fast where bfloat16 is built in
        # RMSprop's averages for an idle unit decay into denormal numbers, which are very slow.
        torch.set_flush_denormal(True)

    def close(self) -> None:
        torch.set_num_threads(self._usual[0])
        torch.set_float32_matmul_precision(self._usual[1])
        torch.set_flush_denormal(False)

    def go_on_from(self, steps: int) -> None:
        self._earlier_steps += steps

    def step(self, number: int, progress: float) -> Metrics:
        # All randomness comes from the update's number, so a resumed run needs no saved generator.
        number += self._earlier_steps.item()
        metrics: Metrics = self.learner.update(number, progress, fold_in(self._seed, number))
        return metrics

    def status(self, steps: int, progress: float) -> Metrics:
        settings = self._settings
        return {
            "epsilon": settings.epsilon(progress),
            "learning_rate": settings.step_size(progress),
            "moves": (steps + self._earlier_steps.item()) * settings.games,
        }

    def validate(self, model: Weights, steps: int) -> Metrics:
        rounds = min(max(_ROUNDS_A_STEP * steps, _FEWEST_ROUNDS), _MOST_ROUNDS)
        seed = fold_in(self._settings.seed or 0, VALIDATION)
        stats = play_games(DqnAgent(model), EvalConfig(self._settings.deal, seed, None, rounds), 2)
        games = max(1, stats.finished)
        return {"score": stats.points / games, "game_length": stats.moves / games}

    def better(self, last: Weights, best: Weights, steps: int) -> Weights:
        """The best of many quick checks owes much to luck, so it must beat the last clearly."""
        last_score, best_score = (self.validate(m, steps // 8)["score"] for m in (last, best))
        return best if best_score > 1.2 * last_score else last

    def state(self) -> Arrays:
        return {name: _array(part) for name, part in self._parts().items()}

    def restore(self, state: Arrays) -> None:
        with torch.no_grad():
            for name, part in self._parts().items():
                torch.as_tensor(part).copy_(torch.tensor(state[name]))

    def _parts(self) -> dict[str, Any]:
        """Every array and tensor that later steps depend on, not copied."""
        parts: dict[str, Any] = {"earlier_steps": self._earlier_steps}
        optimiser = self.learner.optimiser
        for number, weight in enumerate(self.learner.network.parameters()):
            # torch's own class would only create its averages at its first step.
            averages, parts[f"network.{number}"] = optimiser.state[weight], weight
            averages.setdefault("step", torch.zeros(()))
            for name in ("square_avg", "momentum_buffer"):
                average = averages.setdefault(name, torch.zeros_like(weight))
                parts[f"rmsprop.{number}.{name}"] = average
        return parts

    def _layers(self) -> list[Layer]:
        linear = (m for m in self.learner.network.modules() if isinstance(m, torch.nn.Linear))
        return [(_array(layer.weight), _array(layer.bias)) for layer in linear]


def _array(part: Any) -> Any:
    return torch.as_tensor(part).detach().cpu().numpy()


class DqvTrainer(_DqnTrainer):
    def __init__(self, settings: DqvSettings, device: str = "cpu") -> None:
        from ai.dqn.dqv import DqvLearner

        super().__init__(DqvLearner, settings, device)

    def warm_up(self) -> None:
        super().warm_up()
        learner = self.learner
        board = learner.critic.board.copy()
        learner.critic.learn(1, 1.0, 0)  # at a rate of 0
        learner.critic.board[:] = board
        learner.batch = learner.batch_of(learner.sample)

    def close(self) -> None:
        super().close()
        self.learner.second_core.shutdown()

    def model(self) -> Weights:
        """The network as one that takes plain 0s and 1s."""
        learner, ((weights, biases), *others) = self.learner, self._layers()
        first = weights, biases - USUAL_FILL * weights[:, :CELL_COUNT].sum(axis=1)
        codes = _array(learner.network.piece_codes)
        return new_model([first, *others], codes, learner.settings.activation, learner.view)

    def _parts(self) -> dict[str, Any]:
        learner = self.learner
        return super()._parts() | {
            "critic": learner.critic.table,
            "critic.board": learner.critic.board,
            "buffer": learner.buffer.positions,
            "buffer.added": learner.buffer.added,
            "games": learner.games.positions,
            "sample": learner.sample,
        }


class TextbookTrainer(_DqnTrainer):
    def __init__(self, settings: TextbookSettings, device: str = "cpu") -> None:
        from ai.dqn.textbook import TextbookLearner

        super().__init__(TextbookLearner, settings, device)

    def model(self) -> Weights:
        codes = np.tile(PIECE_CODES, (SLOTS, 1))
        return new_model(self._layers(), codes, "relu", Canonicalisation())

    def _parts(self) -> dict[str, Any]:
        learner = self.learner
        return {
            **super()._parts(),
            **dict(learner.target_network.named_parameters("target")),
            **{f"buffer.{name}": store for name, store in vars(learner.buffer).items()},
            "games": learner.envs.unwrapped.batch.games.view(np.uint8),
            "state": learner.state,
            "legal": learner.legal,
        }
