"""A run: the loop that drives any learner, with its schedule, validation and checkpoints."""

import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

from ai.core.user_code import blamed_on, code_name
from ai.core.weights import Weights
from ai.training.checkpoint import Checkpoint, Progress, unpack
from ai.training.learner import Learner
from ai.training.randomness import own_randomness, seed_everything
from ai.training.run_folder import Metrics, RunFolder
from ai.training.settings import Settings
from ai.training.state import check_restored, is_scalar
from tilegame.engine.rng import TRAINING, fold_in
from tilegame.errors import TilegameError
from tilegame.io.signals import DeferredSignals

VALIDATIONS = 50
CHECKPOINT_SECONDS = 30
_LONGEST_WAIT_SECONDS = 5
"""A step that waits for longer than this is taken to have been stopped."""

OnCheck = Callable[[Metrics], object]
"""Takes each row of metrics.csv as it is measured."""


class DivergedError(TilegameError):
    """The loss is no longer a finite number."""


class Stopwatch:
    """Leaves out the time for which the process was stopped or the machine slept."""

    def __init__(self) -> None:
        self._wall = time.monotonic()
        self._busy = time.process_time()

    def lap(self) -> float:
        wall = time.monotonic() - self._wall
        busy = time.process_time() - self._busy
        self._wall += wall
        self._busy += busy
        return busy if wall - busy > _LONGEST_WAIT_SECONDS else wall


def new_learner(learner_class: type[Learner], settings: Settings, device: str = "cpu") -> Learner:
    """With first weights that depend on the run's seed alone."""
    with own_randomness(), _guard(learner_class, "to start"):
        seed_everything(fold_in(settings.seed or 0, TRAINING))
        return learner_class(settings, device)


def step_learner(learner: Learner, step: int, progress: float) -> Metrics:
    """All randomness comes from the step's number, so a resumed run needs no saved generator."""
    seed = fold_in(learner.training_seed, step)
    seed_everything(seed)
    with _guard(type(learner), f"at step {step + 1:,}"):
        metrics = learner.update(step, progress, seed) or {}
        return {name: _plain_number(value) for name, value in metrics.items()}


def _plain_number(value: float) -> float:
    """It may be a tensor, such as the loss."""
    return float(value.item() if hasattr(value, "item") else value)


def _is_ours(learner_class: type[Learner]) -> bool:
    return learner_class.__module__.startswith("ai.")


def _guard(learner_class: type[Learner], when: str) -> AbstractContextManager[None]:
    if _is_ours(learner_class):
        return nullcontext()
    return blamed_on("learner", code_name(learner_class), when)


class Run:
    """A training run. Making one writes nothing, but fails if the learner has no state to save."""

    def __init__(self, learner: Learner, folder: RunFolder) -> None:
        self.learner = learner
        self.settings: Settings = learner.settings
        self.folder = folder
        self.progress = Progress()
        self.latest: Metrics = {}
        self.notes: list[str] = []
        """For the user, at the end."""
        with _guard(type(learner), "to start"):
            state = learner.state_dict()
            self.best_model = learner.model()
        self.latest_model = self.best_model
        self._first_scalars = {name: part for name, part in state.items() if is_scalar(part)}

    def checkpoint(self) -> Checkpoint:
        """A number or a text that has not changed is left out, since it may come from a setting."""
        with _guard(type(self.learner), "to give its state"):
            state = dict(self.learner.state_dict())
        for name, first in self._first_scalars.items():
            if is_scalar(state.get(name)) and state[name] == first:
                del state[name]
        return Checkpoint(state, self.best_model, self.progress)

    def unpack(self, saved: Weights, path: Path) -> Checkpoint:
        """Call this on a new run, whose state the saved one must match."""
        return unpack(saved, self.checkpoint(), path, _is_ours(type(self.learner)))

    def restore(self, checkpoint: Checkpoint) -> None:
        self.progress = checkpoint.progress
        self.best_model = checkpoint.best_model
        with _guard(type(self.learner), "to take its state back"):
            self.learner.load_state_dict(self.learner.state_dict() | checkpoint.state)
            check_restored(checkpoint.state, self.learner.state_dict())
        self.latest_model = self.learner.model()

    def save_checkpoint(self) -> None:
        self._check_finite()
        self.checkpoint().save(self.folder.checkpoint)

    @property
    def share_done(self) -> float:
        if self.settings.steps:
            return self.progress.steps / self.settings.steps
        return min(1.0, self.progress.seconds / self.settings.seconds)

    def train(self, on_check: OnCheck = lambda _: None) -> None:
        """Ctrl+C, or a signal to end, takes effect once the run is saved."""
        signals = DeferredSignals()
        with signals, own_randomness(), self.learner.running():
            self.learner.validate(self.latest_model, 0)  # compiles
            try:
                self._take_steps(on_check, signals)
            except OSError:  # the callback's terminal or pipe has closed, between two steps
                self.save_checkpoint()
                raise
            if self.share_done >= 1:
                self._finish()
            self.save_checkpoint()
        if not self.progress.finished:
            signals.deliver()

    def _take_steps(self, on_check: OnCheck, signals: DeferredSignals) -> None:
        progress = self.progress
        stopwatch = Stopwatch()
        saved_at = progress.seconds
        while self.share_done < 1 and not signals.received:
            self._step()
            progress.seconds += stopwatch.lap()
            if self.share_done * VALIDATIONS >= self._next_validation_number():
                if not (progress.checks or _is_ours(type(self.learner))):
                    self._try_resuming()
                on_check(self._validate())
            if progress.seconds - saved_at > CHECKPOINT_SECONDS:
                self._check_finite()  # here, where its error is not suppressed
                with suppress(TilegameError):  # a file in use or a full disk may pass
                    self.save_checkpoint()
                saved_at = progress.seconds

    def _step(self) -> None:
        progress = self.progress
        step = progress.earlier_steps + progress.steps
        metrics = step_learner(self.learner, step, self.share_done)
        if not all(map(math.isfinite, metrics.values())):
            self._diverge()
        progress.steps += 1
        self.latest = metrics
        for name, value in metrics.items():
            progress.sums[name] = progress.sums.get(name, 0) + value
            progress.counts[name] = progress.counts.get(name, 0) + 1

    def _try_resuming(self) -> None:
        """So that a state which outgrows a new learner is found early, and not after Ctrl+C."""
        learner = self.learner
        saved = self.checkpoint().packed()
        trial = Run(new_learner(type(learner), self.settings, learner.device), self.folder)
        try:
            trial.restore(trial.unpack(saved, self.folder.checkpoint))
        except TilegameError as error:
            raise TilegameError(
                f"this run could not be resumed ({error}). Keep each array, list and dict at the "
                "size that `__init__` gives it, or list it in the class's `unsaved`"
            ) from error

    def _check_finite(self) -> None:
        self._current_model()

    def _current_model(self) -> Weights:
        model = self.learner.model()
        if not model.finite:
            self._diverge()
        return model

    def _diverge(self) -> None:
        self.best_model.save(self.folder.model)
        message = (
            f"a loss or a weight stopped being finite at step {self.progress.steps + 1:,}; "
            f"the last good model is {self.folder.model}"
        )
        if hasattr(self.settings, "learning_rate"):
            message += ". Try a lower learning rate"
        raise DivergedError(message)

    def _next_validation_number(self) -> int:
        checks = self.progress.checks
        return math.floor(checks[-1]["done"] * VALIDATIONS) + 1 if checks else 1

    def _validate(self) -> Metrics:
        progress = self.progress
        model = self._current_model()
        last_checked = int(progress.checks[-1]["step"]) if progress.checks else 0
        averages = {name: total / progress.counts[name] for name, total in progress.sums.items()}
        measured = {
            "step": progress.steps,
            "seconds": progress.seconds,
            "done": self.share_done,
            **self.learner.validate(model, progress.steps - last_checked),
        }
        status = self.learner.status(progress.earlier_steps + progress.steps, self.share_done)
        row = dict(measured)
        for name, value in (averages | status).items():
            row[f"train_{name}" if name in measured else name] = value
        progress.checks.append(row)
        progress.sums = {}
        progress.counts = {}
        self.latest_model = model
        if progress.best_score is None or row["score"] > progress.best_score:
            progress.best_score = row["score"]
            self.best_model = model
            with suppress(TilegameError):  # the checkpoint holds it too, and the end writes it
                model.save(self.folder.model)
        with suppress(TilegameError):
            self.folder.save_metrics(progress.checks)
        return dict(row)

    def _finish(self) -> None:
        progress = self.progress
        last = self._current_model()
        self.best_model = self.learner.final_model(last, self.best_model, progress.steps)
        self.save_checkpoint()  # so that a resume need only write the model, if that fails now
        self.best_model.save(self.folder.model)
        try:
            self.folder.save_metrics(progress.checks)
        except TilegameError as error:
            path = self.folder.save_metrics(progress.checks, "metrics-final.csv")
            self.notes.append(f"The metrics are in {path} ({error}).")
        progress.finished = True
