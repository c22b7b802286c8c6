"""What a training run shows as it goes: a live dashboard, or plain log lines."""

from collections.abc import Iterator, Mapping

from rich.console import Console, RenderableType
from rich.live import Live

from ai.agent import Agent, play_game
from ai.registry.trainers import Method
from ai.training.loop import Metrics, Training
from tilegame.cli.reports.plots import LOWEST_SCORE
from tilegame.engine.game import dealt
from tilegame.engine.position import Move, Position
from tilegame.modes.solo import new_dealer
from tilegame.render.board import BoardPicture, board_size
from tilegame.render.charts import Curve, draw_gauge, draw_plot
from tilegame.render.lines import Line, Lines, printable, side_by_side, styled
from tilegame.render.style import console_style

_FRAMES_A_SECOND = 3
_LEARNING = {"td_error": "TD error", "ranking_loss": "ranking loss", "mean_q": "mean Q"}
_FORMATS = {
    "game_length": "{:,.0f} moves a game",
    "moves": "{:,.0f} moves played",
    "epsilon": "epsilon {:.2f}",
}


def _clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def _learning(metrics: Metrics) -> dict[str, str]:
    return {name: title for name, title in _LEARNING.items() if name in metrics} or {"loss": "loss"}


def _play_figures(row: Metrics) -> list[str]:
    return [text.format(row[name]) for name, text in _FORMATS.items() if name in row]


def _pace(training: Training) -> list[str]:
    progress, done = training.progress, training.share_done
    if not (progress.seconds and done):
        return []
    left = _clock(progress.seconds * (1 - done) / done)
    return [
        f"step {progress.steps:,}",
        f"{progress.steps / progress.seconds:,.0f} steps/s",
        f"{left} left",
    ]


def log_line(training: Training, row: Metrics) -> str:
    losses = [f"{title} {row[name]:.3f}" for name, title in _learning(row).items() if name in row]
    figures = f"score {row['score']:,.0f}", *losses, *_play_figures(row), *_pace(training)
    return f"{row['done']:4.0%}  {'  '.join(figures)}"


class Dashboard:
    def __init__(
        self, training: Training, method: Method, baselines: Mapping[str, float], console: Console
    ) -> None:
        self._training, self._method, self._baselines = training, method, baselines
        self._console, self._style = console, console_style(console)
        self._game = self._positions() if method.agent_class else None
        if self._game:
            next(self._game)  # compiles, which must not happen on the drawing thread

    def live(self) -> Live:
        rate = _FRAMES_A_SECOND
        return Live(console=self._console, get_renderable=self.frame, refresh_per_second=rate)

    def _positions(self) -> Iterator[Position]:
        """Games by the model as of the last check. A newer model takes over in mid-game."""
        follower = _Follower(self._training, self._method)
        while True:
            dealer = new_dealer(self._training.settings.deal, None)
            yield from (step.after for step in play_game(follower, dealer, dealt(dealer)))

    def frame(self) -> RenderableType:
        style, training = self._style, self._training
        width, checks = max(50, min(self._console.width, 110)), list(training.progress.checks)
        latest, (board_width, height), board = checks[-1] if checks else {}, board_size(1), []
        if self._game:
            position = next(self._game)
            board = BoardPicture(position, style).draw(
                1, "playing now", f"score {position.score:,}"
            )
        size = width - board_width - 2, height - 1
        titles = _learning(training.latest or latest)
        small = [self._plot(t, checks, n, (width // len(titles) - 1, 5)) for n, t in titles.items()]
        lines = [
            *side_by_side([self._plot(self._method.measure, checks, "score", size), board], 1),
            *side_by_side(small, 1),
            self._progress_bar(width),
            [styled("  ".join(_pace(training)) or "Starting. The first time, this compiles.")],
            [styled("  ".join(_play_figures(latest)))],
            [styled("Ctrl+C saves the run and stops.", style.muted)],
        ]
        return printable(lines, style)

    def _plot(self, title: str, checks: list[Metrics], name: str, size: tuple[int, int]) -> Lines:
        rows = [row for row in checks if name in row]
        curve = Curve(
            [row["done"] for row in rows], [row[name] for row in rows], self._style.accent
        )
        levels, number_format = (self._baselines, ",.0f") if name == "score" else ({}, ".2f")
        floor = LOWEST_SCORE if name == "score" and self._method.log_scale else 0
        limits = 1, 1.3 * max([*curve.ys, *levels.values(), 0])
        plot = draw_plot([curve], size, limits, self._style, levels, number_format, floor)
        latest = f": {curve.ys[-1]:{number_format}}" if rows else ""
        return [[styled(f"{title}{latest}{' (log scale)' * bool(floor)}", bold=True)], *plot]

    def _progress_bar(self, width: int) -> Line:
        done, style = self._training.share_done, self._style
        return [*draw_gauge(done, width - 6, style.accent, style), styled(f"{done:5.0%}")]


class _Follower(Agent):
    """Plays each move with the run's latest model."""

    def __init__(self, training: Training, method: Method) -> None:
        self._training, self._method, self._model = training, method, training.latest_model
        self._agent = method.new_agent(self._model)

    def choose(self, position: Position) -> Move:
        if self._model is not self._training.latest_model:
            self._model = self._training.latest_model
            self._agent = self._method.new_agent(self._model)
        return self._agent.choose(position)
