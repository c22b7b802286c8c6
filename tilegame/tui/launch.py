"""Runs the app in a real terminal, and leaves the terminal as it was."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from tilegame.errors import TilegameError
from tilegame.storage.resume import GameRequest

if TYPE_CHECKING:
    from tilegame.tui.screens.base import GameScreen


def require_terminal(command: str, instead: str = "") -> None:
    """Call this before importing any screen: it also sets what Textual reads as it loads."""
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        raise TilegameError(f"`tilegame {command}` needs a terminal{instead}")
    # Textual draws on a timer. At its usual 60 a second, a key could wait 16 ms for the next tick.
    os.environ.setdefault("TEXTUAL_FPS", "500")


def launch(first: "GameRequest | Callable[[], GameScreen]") -> None:
    from tilegame.tui.app import TilegameApp

    app = TilegameApp(first)
    sys.setswitchinterval(0.0005)  # so that a key does not wait long for a busy thread
    gc.freeze()
    signal.signal(signal.SIGTERM, lambda *_: app.call_later(app.exit))
    app.run()
    daily, status = app.daily, app.return_code or 0
    if daily and daily.finished:
        print(app.autosave.daily_result(daily))
    if trouble := app.autosave.trouble or app.last_error:
        print(f"tilegame: {trouble}", file=sys.stderr)
        status = status or int(app.last_error is not None)
    app.autosave.games.close()
    if any(thread.daemon for thread in threading.enumerate()):
        # A thread may be inside the compiler, which does not survive Python's orderly shutdown.
        sys.stdout.flush()
        os._exit(status)
    sys.exit(status)
