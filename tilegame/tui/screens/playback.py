"""What the screens that show agents at play share: the speed, the pause and the next game."""

from collections.abc import Callable
from typing import Generic

from ai.evaluation.race import Spectacle
from tilegame.engine.notation import counted
from tilegame.errors import TilegameError
from tilegame.tui.context import Context
from tilegame.tui.keymap import bind, group
from tilegame.tui.screens.base import GameScreen
from tilegame.tui.workers.playback import (
    FRAME_SECONDS,
    SPEEDS,
    Command,
    Frame,
    PlaybackThread,
    Shown,
)

_SPEED = group("speed")
PLAYBACK_BINDINGS = (
    bind("step", "step"),
    bind("pause", "pause"),
    bind("slower", action="speed(-1)", group=_SPEED),
    bind("faster", action="speed(1)", group=_SPEED),
    bind("new", "next"),
    bind("back"),
)


class PlaybackScreen(GameScreen, Generic[Shown]):
    KEY_CONTEXT = "watch"

    def __init__(
        self,
        context: Context,
        build: Callable[[], Spectacle[Shown]],
        subject: str,
        moves_a_second: int,
    ) -> None:
        """`build` is called in the background, as it may have to load Numba."""
        super().__init__(context)
        self.playback = PlaybackThread(build, moves_a_second)
        self.shown: Frame[Shown] | None = None
        self._subject = subject

    def show(self, snapshot: Shown) -> None:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.playback.start()
        self._frames = self.set_interval(FRAME_SECONDS, self._show_newest)
        self._show_title()

    def on_unmount(self) -> None:
        self.playback.send(Command.STOP)

    def _show_newest(self) -> None:
        frame = self.playback.frame
        if frame and frame is not self.shown:
            self.shown = frame
            self.show(frame.snapshot)
            self._show_title()
        if error := self.playback.error:
            self._frames.stop()
            self._show_title()
            if not isinstance(error, TilegameError):
                raise error
            self.context.show_error(error)

    def _show_title(self) -> None:
        playback = self.playback
        rate = SPEEDS[playback.speed]
        state = f"{counted(rate, 'move')}/s" if rate else "flat out"
        if playback.error:
            state = "stopped"
        elif self.shown is None:
            state = "loading; the first time takes a few seconds"
        elif playback.paused:
            state = f"paused ({state})"
        game = self.shown.game if self.shown else 1
        self.title_bar.show(f"Watch · game {game:,} · {self._subject}", state)

    def _send(self, command: Command) -> None:
        self.playback.send(command)
        self._show_title()

    def action_pause(self) -> None:
        self.playback.paused = not self.playback.paused
        self._send(Command.REFRESH)

    def action_step(self) -> None:
        self.playback.paused = True
        self._send(Command.STEP)

    def action_speed(self, by: int) -> None:
        self.playback.speed = max(0, min(self.playback.speed + by, len(SPEEDS) - 1))
        self._send(Command.REFRESH)

    def action_new(self) -> None:
        self._send(Command.NEXT_GAME)
