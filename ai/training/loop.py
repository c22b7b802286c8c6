"""The loop that drives any trainer: its schedule, validation and checkpoints."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from typing import Protocol

from ai.core.weights import Arrays, Weights
from ai.training.run_folder import Metrics, RunFolder
from ai.training.settings import RunSettings
from tilegame.errors import TilegameError
from tilegame.io.signals import STOP_SIGNALS

__all__ = ["Metrics", "Trainer", "Training"]

VALIDATIONS = 50
CHECKPOINT_SECONDS = 30
_LONGEST_IDLE = 0.5


class DivergedError(TilegameError):
    """The loss is no longer a finite number."""


class Trainer(Protocol):
    def step(self, number: int, progress: float) -> Metrics:
        """Learn a little, and return figures to average, such as `loss`. `progress` is 0 to 1."""

    def status(self, steps: int, progress: float) -> Metrics:
        """The figures that are not averaged, such as ε."""

    def model(self) -> Weights: ...

    def validate(self, model: Weights, steps: int) -> Metrics:
        """At least a `score`, on validation seeds, for a few percent of the cost of the steps."""

    def better(self, last: Weights, best: Weights, steps: int) -> Weights:
        """The model to keep at the end of a run of `steps` steps."""

    def state(self) -> Arrays:
        """All that later steps depend on."""

    def restore(self, state: Arrays) -> None: ...

    def go_on_from(self, steps: int) -> None:
        """The restored state is that of another run, which made this many steps."""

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
    sums: Metrics = field(default_factory=dict)
    """Of each figure since the last row, and under `steps` how many were added."""
    finished: bool = False


class Stopwatch:
    """Leaves out the time for which the process was stopped or the machine slept."""

    def __init__(self) -> None:
        self._wall, self._busy = time.monotonic(), time.process_time()

    def lap(self) -> float:
        wall, busy = time.monotonic() - self._wall, time.process_time() - self._busy
        self._wall, self._busy = self._wall + wall, self._busy + busy
        return busy if wall - busy > _LONGEST_IDLE else wall


class Training:
    def __init__(self, trainer: Trainer, settings: RunSettings, folder: RunFolder) -> None:
        self.trainer, self.settings, self.folder = trainer, settings, folder
        self.progress = Progress()
        self.latest: Metrics = {}
        self.latest_model = self.best_model = trainer.model()
        self.notes: list[str] = []
        """For the user, at the end."""
        self._signal: int | None = None

    def restore(self, checkpoint: Weights, source: RunFolder) -> None:
        state, self.best_model = source.unpack(checkpoint, self.trainer.state(), self.best_model)
        try:
            self.progress = Progress(**checkpoint.metadata)
            float(self.progress.steps + self.progress.seconds + self._validations_due())
        except (TypeError, KeyError, ValueError) as error:
            raise TilegameError(f"{source.checkpoint} is damaged") from error
        self.trainer.restore(state)
        self.latest_model = self.trainer.model()
        if source != self.folder:
            self.trainer.go_on_from(self.progress.steps)
            self.progress = Progress()

    @property
    def share_done(self) -> float:
        if self.settings.steps:
            return self.progress.steps / self.settings.steps
        return min(1.0, self.progress.seconds / self.settings.seconds)

    def run(self, callback: Callable[[Metrics], object] = lambda _: None) -> None:
        """Ctrl+C, or a signal to end, takes effect once the run is saved."""
        try:
            with self._deferred_signals():
                self.save_checkpoint()
                self.trainer.warm_up()
                self.trainer.validate(self.latest_model, 0)
                try:
                    self._train(callback)
                except OSError:  # the callback's terminal or pipe has closed, between two steps
                    self.save_checkpoint()
                    raise
                if self.share_done >= 1:
                    self._finish()
                self.save_checkpoint()
        finally:
            self.trainer.close()

    def _train(self, callback: Callable[[Metrics], object]) -> None:
        progress, stopwatch, saved_at = self.progress, Stopwatch(), self.progress.seconds
        while self.share_done < 1 and self._signal is None:
            self._step()
            progress.seconds += stopwatch.lap()
            if self.share_done * VALIDATIONS >= self._validations_due():
                callback(self._validate())
            if progress.seconds - saved_at > CHECKPOINT_SECONDS:
                self._check_finite(self.trainer.model())
                with suppress(TilegameError):  # a file in use or a full disk may pass
                    self.save_checkpoint()
                saved_at = progress.seconds

    @contextmanager
    def _deferred_signals(self) -> Iterator[None]:
        """An exception raised by a signal could land in the middle of a step."""
        numbers = STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ()
        heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
        previous = [signal.signal(number, self._note_signal) for number in heeded]
        try:
            yield
        finally:
            for number, handler in zip(heeded, previous, strict=True):
                signal.signal(number, handler)
        if self._signal is not None and not self.progress.finished:
            signal.raise_signal(self._signal)

    def _note_signal(self, number: int, _frame: object) -> None:
        self._signal = number

    def _step(self) -> None:
        progress = self.progress
        metrics = self.trainer.step(progress.steps, self.share_done)
        if not all(map(math.isfinite, metrics.values())):
            self._diverge()
        progress.steps += 1
        self.latest = metrics
        if metrics:
            for name, value in (*metrics.items(), ("steps", 1)):
                progress.sums[name] = progress.sums.get(name, 0) + value

    def _check_finite(self, model: Weights) -> None:
        if not model.finite:
            self._diverge()

    def _diverge(self) -> None:
        self.best_model.save(self.folder.model)
        raise DivergedError(
            f"the loss stopped being finite at step {self.progress.steps + 1:,}; the last good "
            f"model is {self.folder.model}. Try a lower --learning-rate"
        )

    def _validations_due(self) -> int:
        checks = self.progress.checks
        return math.floor(checks[-1]["done"] * VALIDATIONS) + 1 if checks else 1

    def _validate(self) -> Metrics:
        progress, model = self.progress, self.trainer.model()
        self._check_finite(model)
        steps = progress.steps - int(progress.checks[-1]["step"] if progress.checks else 0)
        summed = progress.sums.pop("steps", 1)
        row = {
            "step": progress.steps,
            "seconds": progress.seconds,
            "done": self.share_done,
            **self.trainer.validate(model, steps),
            **{name: total / summed for name, total in progress.sums.items()},
            **self.trainer.status(progress.steps, self.share_done),
        }
        progress.checks.append(row)
        progress.sums, self.latest_model = {}, model
        if progress.best_score is None or row["score"] > progress.best_score:
            progress.best_score, self.best_model = row["score"], model
            with suppress(TilegameError):  # the checkpoint holds it too, and the end writes it
                model.save(self.folder.model)
        with suppress(TilegameError):
            self.folder.save_metrics(progress.checks)
        return dict(row)

    def _finish(self) -> None:
        progress, last = self.progress, self.trainer.model()
        self._check_finite(last)
        self.best_model = self.trainer.better(last, self.best_model, progress.steps)
        self.save_checkpoint()  # so that a resume need only write the model, if that fails now
        self.best_model.save(self.folder.model)
        try:
            self.folder.save_metrics(progress.checks)
        except TilegameError as error:
            path = self.folder.save_metrics(progress.checks, "metrics-final.csv")
            self.notes.append(f"The metrics are in {path} ({error}).")
        progress.finished = True

    def save_checkpoint(self) -> None:
        self._check_finite(self.trainer.model())
        self.folder.save_checkpoint(self.trainer.state(), self.best_model, asdict(self.progress))
