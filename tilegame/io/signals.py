"""The signals that ask a program to end: Ctrl+C, `kill`, and the closing of its terminal."""

import signal
import threading
from typing import Any

STOP_SIGNALS = tuple(
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
)


class Stopped(KeyboardInterrupt):
    """Whatever saves its work on Ctrl+C does so on the other signals too."""

    def __init__(self, number: int) -> None:
        self.number = number


def raise_on_stop_signals() -> None:
    def stop(number: int, _frame: object) -> None:
        raise Stopped(number)

    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, stop)


class DeferredSignals:
    """Within it, a signal to stop is only noted, since an exception could land in mid-step."""

    def __init__(self) -> None:
        self.received: int | None = None
        self._handlers: dict[int, Any] = {}

    def __enter__(self) -> None:
        if threading.current_thread() is threading.main_thread():
            for number in STOP_SIGNALS:
                if signal.getsignal(number) != signal.SIG_IGN:
                    self._handlers[number] = signal.signal(number, self._note)

    def __exit__(self, *_exception: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def _note(self, number: int, _frame: object) -> None:
        self.received = number

    def deliver(self) -> None:
        if self.received:
            signal.raise_signal(self.received)
