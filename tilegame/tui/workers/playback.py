"""Runs a race or a duel on a thread of its own, at the speed that the viewer asks for."""

import queue
import threading
import time
from collections.abc import Callable
from enum import Enum, auto
from typing import Generic, NamedTuple, TypeVar

from ai.evaluation.race import Spectacle

SPEEDS = (1, 2, 4, 10, 30, 100, None)
"""Moves a second. None is flat out."""
FRAME_SECONDS = 1 / 25
_MOVES_SHOWING_THE_END = 6


class Command(Enum):
    STEP = auto()
    SPRINT = auto()
    NEXT_GAME = auto()
    REFRESH = auto()
    STOP = auto()


Shown = TypeVar("Shown")


class Frame(NamedTuple, Generic[Shown]):
    game: int
    snapshot: Shown


class PlaybackThread(Generic[Shown]):
    """The screen sets the attributes and reads `frame`. Only our thread touches the agents."""

    def __init__(self, build: Callable[[], Spectacle[Shown]], moves_a_second: int) -> None:
        self.speed = SPEEDS.index(moves_a_second)
        self.paused = False
        self.frame: Frame[Shown] | None = None
        self.error: Exception | None = None
        self._build = build
        self._commands = queue.SimpleQueue[Command]()

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def send(self, command: Command) -> None:
        self._commands.put(command)

    def _run(self) -> None:
        try:
            show = self._build()
            command = Command.REFRESH
            while command != Command.STOP:
                self._carry_out(show, command)
                self.frame = Frame(show.game, show.snapshot())
                command = self._next_command(show)
        except Exception as error:
            self.error = error

    def _next_command(self, show: Spectacle[Shown]) -> Command:
        rate = SPEEDS[self.speed]
        wait = (_MOVES_SHOWING_THE_END if show.over else 1) / rate if rate else 0
        try:
            return self._commands.get(timeout=None if self.paused else wait)
        except queue.Empty:
            return Command.STEP if rate else Command.SPRINT

    def _carry_out(self, show: Spectacle[Shown], command: Command) -> None:
        if command == Command.STEP:
            show.advance()
        elif command == Command.NEXT_GAME:
            show.next_game()
        elif command == Command.SPRINT:
            end = time.monotonic() + FRAME_SECONDS
            while time.monotonic() < end:
                show.advance()
