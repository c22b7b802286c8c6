"""Runs the real program in a pseudo-terminal. This, unlike the program, needs Linux or macOS."""

import os
import pty
import select
import signal
import subprocess
import sys
import termios
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO

import psutil

TILEGAME = (sys.executable, "-m", "tilegame")


class Terminal:
    def __init__(self, process: subprocess.Popen[bytes], port: int, started: float) -> None:
        self.process = process
        self._port = port
        self.started = started
        self.output = b""
        """Since the last keys were sent."""

    def send(self, keys: str | bytes) -> None:
        self.output = b""
        os.write(self._port, keys.encode() if isinstance(keys, str) else keys)

    def read(self, timeout: float) -> bool:
        """Take in what the program has written. False if it stays silent for `timeout` seconds."""
        if select.select([self._port], [], [], timeout)[0]:
            with suppress(OSError):  # the program has ended
                chunk = os.read(self._port, 1 << 16)
                self.output = self.output[-(1 << 17) :] + chunk
                return bool(chunk)
        return False

    def wait_for(self, text: str, timeout: float = 120) -> None:
        deadline = time.monotonic() + timeout
        while text.encode() not in self.output:
            if not self.read(0.2) and (
                self.process.poll() is not None or time.monotonic() > deadline
            ):
                raise TimeoutError(f"{text!r} never appeared in {self.output[-2000:]!r}")

    def settle(self, quiet: float) -> None:
        while self.read(quiet):
            pass

    def hang_up(self) -> None:
        """As when its window is closed."""
        with open(os.devnull) as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), self._port)
        self.process.send_signal(signal.SIGHUP)

    def megabytes(self) -> float:
        return psutil.Process(self.process.pid).memory_info().rss / 1e6


@contextmanager
def in_terminal(
    *arguments: str,
    program: Sequence[str] = TILEGAME,
    stderr: IO[str] | None = None,
    **environment: str,
) -> Iterator[Terminal]:
    port, far_end = pty.openpty()
    termios.tcsetwinsize(far_end, (24, 80))
    settings = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "COLUMNS": "80", "LINES": "24"}
    started = time.perf_counter()
    process = subprocess.Popen(
        [*program, *arguments],
        stdin=far_end,
        stdout=far_end,
        stderr=stderr or far_end,
        start_new_session=True,
        env=os.environ | settings | environment,
    )
    os.close(far_end)
    try:
        yield Terminal(process, port, started)
    finally:
        process.kill()
        process.wait()
        os.close(port)
