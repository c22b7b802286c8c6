"""The loop that drives any trainer: its schedule, progress checks and checkpoints."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from ai.agent import Agent
from ai.core.weights import Arrays, Weights
from ai.training.run_folder import RunFolder
from ai.training.settings import RunSettings
from tilegame.errors import TilegameError

VALIDATIONS = 50
CHECKPOINT_SECONDS = 30

Metrics = dict[str, float]


class DivergedError(TilegameError):
    """The loss is no longer a finite number."""


class Trainer(Protocol):
    def step(self, number: int, progress: float) -> Metrics:
        """Learn a little. Returns at least the `loss`. `progress` runs from 0 to 1."""

    def model(self) -> Weights: ...

    def agent(self, model: Weights) -> Agent: ...

    def score(self, model: Weights, steps: int) -> float:
        """A model's score on validation seeds, for a few percent of the cost of `steps` steps."""

    def better(self, last: Weights, best: Weights, steps: int) -> Weights:
        """The model to keep at the end of a run of `steps` steps."""

    def state(self) -> Arrays:
        """All that later steps depend on."""

    def restore(self, state: Arrays) -> None: ...

    def warm_up(self) -> None:
        """Compile, without changing any state."""

    def close(self) -> None: ...


@dataclass
class Progress:
    steps: int = 0
    seconds: float = 0.0
    best_score: float | None = None
    checks: list[Metrics] = field(default_factory=list)
    """The rows of metrics.csv."""
    losses_since_check: float = 0.0
    finished: bool = False


class Training:
    def __init__(self, trainer: Trainer, settings: RunSettings, folder: RunFolder) -> None:
        self.trainer, self.settings, self.folder = trainer, settings, folder
        self.progress = Progress()
        self.latest: Metrics = {}
        self.latest_model = self.best_model = trainer.model()
        self._stop = False

    def resume(self) -> None:
        if not (self.folder.checkpoint.exists() or self.folder.model.exists()):
            return  # it died before its first step
        state, self.best_model, metadata = self.folder.load_checkpoint(
            self.trainer.state(), self.best_model
        )
        try:
            self.progress = Progress(**metadata)
        except TypeError as error:
            raise TilegameError(f"{self.folder.checkpoint} is damaged") from error
        self.trainer.restore(state)
        self.latest_model = self.trainer.model()

    @property
    def share_done(self) -> float:
        if self.settings.steps:
            return self.progress.steps / self.settings.steps
        return min(1.0, self.progress.seconds / self.settings.seconds)

    def stop(self) -> None:
        """End after the step in hand, with a checkpoint. Safe to call from a signal handler."""
        self._stop = True

    def run(self, on_check: Callable[[Metrics], None] = lambda _: None) -> None:
        progress = self.progress
        try:
            self._save_checkpoint()
            self.trainer.warm_up()
            self.trainer.score(self.latest_model, 0)
            start, saved_at = time.monotonic() - progress.seconds, progress.seconds
            while self.share_done < 1 and not self._stop:
                self._step()
                progress.seconds = time.monotonic() - start
                if self.share_done * VALIDATIONS >= self._checks_due():
                    on_check(self._check())
                if progress.seconds - saved_at > CHECKPOINT_SECONDS:
                    self._save_checkpoint()
                    saved_at = progress.seconds
            if self.share_done >= 1:
                self._finish()
            self._save_checkpoint()
        finally:
            self.trainer.close()

    def _step(self) -> None:
        self.latest = self.trainer.step(self.progress.steps, self.share_done)
        if not math.isfinite(self.latest["loss"]):
            self._diverge()
        self.progress.steps += 1
        self.progress.losses_since_check += self.latest["loss"]

    def _diverge(self) -> None:
        self._save_best_model()
        raise DivergedError(
            f"the loss stopped being finite at step {self.progress.steps + 1:,}; the last good "
            f"model is {self.folder.model}. Try a lower --learning-rate"
        )

    def _checks_due(self) -> int:
        checks = self.progress.checks
        return math.floor(checks[-1]["done"] * VALIDATIONS) + 1 if checks else 1

    def _check(self) -> Metrics:
        progress, model = self.progress, self.trainer.model()
        if not model.finite:
            self._diverge()
        steps = progress.steps - int(progress.checks[-1]["step"] if progress.checks else 0)
        row = {
            "step": progress.steps,
            "seconds": progress.seconds,
            "done": self.share_done,
            "score": self.trainer.score(model, steps),
            **self.latest,
            "loss": progress.losses_since_check / steps,
        }
        progress.checks.append(row)
        progress.losses_since_check, self.latest_model = 0.0, model
        if progress.best_score is None or row["score"] > progress.best_score:
            progress.best_score, self.best_model = row["score"], model
            self._save_best_model()
        self.folder.save_metrics(progress.checks)
        return row

    def _finish(self) -> None:
        last = self.trainer.model()
        self.best_model = self.trainer.better(last, self.best_model, self.progress.steps)
        self._save_best_model()
        self.progress.finished = True

    def _save_best_model(self) -> None:
        self.best_model.save(self.folder.model)

    def _save_checkpoint(self) -> None:
        if not self.trainer.model().finite:
            self._diverge()
        self.folder.save_checkpoint(self.trainer.state(), self.best_model, vars(self.progress))
