"""Trains, as `tilegame train` does."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ai.api.curves import curve_panels
from ai.api.plans import RunPlan, TrainOptions, open_run, planned_runs, save_settings
from ai.api.progress import ProgressLine, clock
from ai.training import runs
from ai.training.loop import OnCheck, Run
from ai.training.run_folder import Metrics
from tilegame.errors import OptionError, TilegameError, excerpt
from tilegame.io.files import remove_drafts
from tilegame.io.paths import AnyPath
from tilegame.io.plots import draw_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class TrainResult:
    folder: Path
    model: Path
    steps: int
    seconds: float
    metrics: list[Metrics]
    """The rows of metrics.csv."""
    _plan: RunPlan

    def __repr__(self) -> str:
        score = f"{self._plan.method.measure.lower()} {self.metrics[-1]['score']:,.0f}"
        length = f"{self.steps:,} steps in {clock(self.seconds)}"
        return f"<TrainResult {self.folder}: {length}, {score} at the last check>"

    def plot(self) -> "Figure":
        """The learning curves, as a Matplotlib figure."""
        return draw_figure(curve_panels(self._plan, self.metrics))


def train_run(plan: RunPlan, run: Run, on_check: OnCheck = lambda _: None) -> TrainResult:
    folder = plan.folder
    progress = run.progress
    if not progress.finished:
        remove_drafts(folder.path, older_than=0)
        run.save_checkpoint()  # first, so that the settings never promise a newer one
        save_settings(plan)
        try:
            run.train(on_check)
        except TilegameError:
            if not (progress.steps or plan.source):  # so that the folder can be used again
                folder.checkpoint.unlink(missing_ok=True)
                folder.settings.unlink(missing_ok=True)
            raise
        in_data_folder = folder.path.resolve().parent == runs.runs_folder().resolve()
        if plan.method.agent == "dqn" and in_data_folder and not runs.was_placed(folder.path):
            runs.use_as_dqn(folder.path)
    steps = progress.steps
    seconds = progress.seconds
    return TrainResult(folder.path, folder.model, steps, seconds, progress.checks, plan)


def train(
    method: str | None = None,
    *,
    agent: str | type | None = None,
    mode: str | None = None,
    out: AnyPath | None = None,
    resume: AnyPath | None = None,
    device: str = "cpu",
    callback: OnCheck | None = None,
    **settings: Any,
) -> TrainResult:
    """Train as `tilegame train` does. `callback` gets each row of metrics as it is measured.

    Without a callback, a notebook or a terminal gets a line of progress.
    """
    if not (callback is None or callable(callback)):
        raise OptionError(f"`callback` must be a function, not {excerpt(callback)}")
    options = TrainOptions(method, agent, mode, out, resume, device, 1, settings)
    with planned_runs(options) as plans:
        for plan in plans:
            run = open_run(plan)
            with ProgressLine(run) as progress:
                result = train_run(plan, run, callback or progress.show)
    return result
