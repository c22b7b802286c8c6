"""The signals that ask a program to end: Ctrl+C, `kill`, and the closing of its terminal."""

import signal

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
