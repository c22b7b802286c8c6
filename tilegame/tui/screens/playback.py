"""What the screens that show agents at play share: the speed, the pause and the next game."""

from collections.abc import Callable

from ai.evaluation.race import Spectacle
from tilegame.errors import TilegameError
from tilegame.render.lines import Line, styled
from tilegame.tui.context import Context
from tilegame.tui.keymap import bindings
from tilegame.tui.screens.base import GameScreen, KeyHint, hint
from tilegame.tui.workers.playback import FRAME_SECONDS, SPEEDS, Command, Frame, PlaybackThread


class PlaybackScreen(GameScreen):
    KEY_CONTEXT = "watch"
    BINDINGS = bindings("watch")

    def __init__(
        self, context: Context, build: Callable[[], Spectacle], subject: str, moves_a_second: int
    ) -> None:
        """`build` is called in the background, as it may have to load Numba."""
        super().__init__(context)
        self.playback, self._subject = PlaybackThread(build, moves_a_second), subject
        self.shown: Frame | None = None

    def on_mount(self) -> None:
        self.playback.start()
        self._frames = self.set_interval(FRAME_SECONDS, self._show_newest)

    def on_unmount(self) -> None:
        self.playback.send(Command.STOP)

    def _show_newest(self) -> None:
        error = self.playback.error
        if error or self.playback.frame is not self.shown:
            self.shown = self.playback.frame
            self.redraw()
        if error:
            self._frames.stop()
            if not isinstance(error, TilegameError):
                raise error
            self.show_error(error)

    def heading(self) -> tuple[str, Line]:
        playback, rate = self.playback, SPEEDS[self.playback.speed]
        pace = f"{rate} moves/s" if rate else "flat out"
        state = "stopped" if playback.error else f"paused ({pace})" if playback.paused else pace
        title = f"Watch · game {self.shown.game if self.shown else 1:,} · {self._subject}"
        return title, [styled(state, self.style.warning, bold=True)]

    def key_hints(self) -> list[KeyHint]:
        pause = hint("play" if self.playback.paused else "pause", "pause")
        return [hint("step"), pause, hint("speed", "slower", "faster"), hint("next", "new")]

    def action_pause(self) -> None:
        self.playback.paused = not self.playback.paused
        self.playback.send(Command.REFRESH)

    def action_step(self) -> None:
        self.playback.paused = True
        self.playback.send(Command.STEP)

    def action_faster(self, by: int = 1) -> None:
        self.playback.speed = max(0, min(self.playback.speed + by, len(SPEEDS) - 1))
        self.playback.send(Command.REFRESH)

    def action_slower(self) -> None:
        self.action_faster(-1)

    def action_new(self) -> None:
        self.playback.send(Command.NEXT_GAME)
