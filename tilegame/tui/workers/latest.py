"""Slow work, such as compiling or searching, kept off the thread that draws."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from textual.message_pump import MessagePump

from tilegame.errors import TilegameError

Result = TypeVar("Result")


class LatestOnlyWorker:
    """Runs one job at a time for a screen. Only the newest job's result is delivered.

    Its thread is a daemon, unlike Textual's workers, so quitting never waits for a compilation.
    """

    def __init__(self, screen: MessagePump, on_error: Callable[[TilegameError], None]) -> None:
        self._screen = screen
        self._on_error = on_error
        self._lock = threading.Lock()
        self._waiting: tuple[Callable[[], Any], Callable[[Any], None], int] | None = None
        self._ticket = 0
        self._running = False

    def start(self, work: Callable[[], Result], then: Callable[[Result], None]) -> None:
        with self._lock:
            self._ticket += 1
            self._waiting = work, then, self._ticket
            if not self._running:
                self._running = True
                threading.Thread(target=self._work, daemon=True).start()

    def cancel(self) -> None:
        with self._lock:
            self._ticket += 1
            self._waiting = None

    def _work(self) -> None:
        while True:
            with self._lock:
                job = self._waiting
                self._waiting = None
                if job is None:
                    self._running = False
                    return
            work, then, ticket = job
            try:
                outcome = partial(then, work())
            except TilegameError as error:
                outcome = partial(self._on_error, error)
            except Exception as error:
                outcome = partial(_raise, error)
            if ticket == self._ticket:
                self._screen.call_later(self._deliver, outcome, ticket)

    def _deliver(self, outcome: Callable[[], None], ticket: int) -> None:
        if ticket == self._ticket:
            outcome()


def _raise(error: Exception) -> None:
    """A bug in a job should stop the app as any other bug does, not leave it waiting."""
    raise error
