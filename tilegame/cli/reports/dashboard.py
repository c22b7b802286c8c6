"""What a training run shows as it goes: a live dashboard, or plain log lines."""

from collections.abc import Iterator, Mapping

from rich.console import Console, RenderableType
from rich.live import Live

from ai.agent import Agent, play_game
from ai.training.loop import Metrics, Training
from tilegame.engine.position import Move, Position
from tilegame.engine.rng import fresh_seed
from tilegame.render.board import BoardPicture, board_size
from tilegame.render.charts import Curve, draw_gauge, draw_plot
from tilegame.render.lines import Line, Lines, printable, side_by_side, styled
from tilegame.render.style import console_style

_FRAMES_A_SECOND = 3


def _clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def _figures(training: Training, metrics: Metrics) -> str:
    progress, done = training.progress, training.share_done
    figures = [f"step {progress.steps:,}", f"loss {metrics['loss']:.3f}"]
    if "epsilon" in metrics:
        figures.append(f"epsilon {metrics['epsilon']:.2f}")
    if progress.seconds and done:
        figures.append(f"{progress.steps / progress.seconds:,.0f} steps/s")
        figures.append(f"{_clock(progress.seconds * (1 - done) / done)} left")
    return "  ".join(figures)


def log_line(training: Training, row: Metrics) -> str:
    return f"{row['done']:4.0%}  score {row['score']:,.0f}  {_figures(training, row)}"


class Dashboard:
    def __init__(
        self, training: Training, measure: str, baselines: Mapping[str, float], console: Console
    ) -> None:
        self._training, self._measure, self._baselines = training, measure, baselines
        self._console, self._look = console, console_style(console)
        self._show_game = self._positions()

    def run(self) -> None:
        next(self._show_game)  # compiles, which must not happen on the drawing thread
        with Live(
            console=self._console, get_renderable=self.frame, refresh_per_second=_FRAMES_A_SECOND
        ):
            self._training.run()

    def _positions(self) -> Iterator[Position]:
        """Games by the model as of the last check. A better model takes over in mid-game."""
        training, follower = self._training, _Follower(self._training)
        while True:
            for step in play_game(follower, training.settings.deal, fresh_seed()):
                yield step.after

    def frame(self) -> RenderableType:
        style, training = self._look, self._training
        width, checks = max(50, min(self._console.width, 110)), list(training.progress.checks)
        board_width, height = board_size(1)
        position = next(self._show_game)
        board = BoardPicture(position, style).draw(1, "playing now", f"score {position.score:,}")
        size = width - board_width - 2, height - 1
        latest = f": {checks[-1]['score']:,.0f}" if checks else ""
        scores = self._plot(f"{self._measure}{latest}", checks, "score", size)
        lines = [
            *side_by_side([scores, board], 1),
            *self._plot("Loss", checks, "loss", (size[0], 5)),
            self._progress_bar(width),
            [styled(_figures(training, training.latest) if training.latest else "Starting...")],
            [styled("Ctrl+C saves the run and stops.", style.muted)],
        ]
        return printable(lines, style)

    def _plot(self, title: str, checks: list[Metrics], name: str, size: tuple[int, int]) -> Lines:
        curve = Curve(
            [row["done"] for row in checks], [row[name] for row in checks], self._look.accent
        )
        levels, number_format = (self._baselines, ",.0f") if name == "score" else ({}, ".2f")
        # The top baseline is left above the plot until the curve nears it.
        limits = 1, 1.3 * max([*curve.ys, *sorted(levels.values())[:-1]], default=1)
        plot = draw_plot([curve], size, limits, self._look, levels, number_format)
        return [[styled(title, bold=True)], *plot]

    def _progress_bar(self, width: int) -> Line:
        done = self._training.share_done
        return [*draw_gauge(done, width - 6, self._look.accent, self._look), styled(f"{done:5.0%}")]


class _Follower(Agent):
    """Plays each move with the run's latest model."""

    def __init__(self, training: Training) -> None:
        self._training, self._model = training, training.latest_model
        self._agent = training.trainer.agent(self._model)

    def choose(self, position: Position) -> Move:
        if self._model is not self._training.latest_model:
            self._model = self._training.latest_model
            self._agent = self._training.trainer.agent(self._model)
        return self._agent.choose(position)
