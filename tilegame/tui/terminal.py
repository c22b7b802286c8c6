"""Where a real terminal needs more than Textual does for it."""

import codecs
import os
import signal
import sys
from typing import TYPE_CHECKING

from tilegame.errors import TilegameError
from tilegame.io.board_text import SIZE, read_rows

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_PASTE_START = "\x1b[200~"
_PASTE_END = "\x1b[201~"


class InputDecoder(codecs.BufferedIncrementalDecoder):
    """UTF-8, where a stray byte is a key that does nothing and a pasted board is a paste."""

    def __init__(self) -> None:
        super().__init__("replace")
        self._in_paste = False

    def _buffer_decode(self, data: "ReadableBuffer", errors: str, final: bool) -> tuple[str, int]:
        text, used = codecs.utf_8_decode(data, errors, final)
        was_in_paste = self._in_paste
        if _PASTE_START in text or _PASTE_END in text:
            self._in_paste = text.rfind(_PASTE_START) > text.rfind(_PASTE_END)
        if not was_in_paste and _is_board(text):  # from a terminal that does not mark pastes
            return f"{_PASTE_START}{text}{_PASTE_END}", used
        return text, used


def _is_board(text: str) -> bool:
    if len(text) < SIZE * SIZE or "\x1b" in text:
        return False
    try:
        read_rows(text)
    except TilegameError:
        return False
    return True


def use_own_decoder() -> None:
    """Textual's is strict, and it has no setting for that. On Windows it reads keys, not bytes."""
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        vars(linux_driver)["getincrementaldecoder"] = lambda _encoding: InputDecoder


def stop_job() -> None:
    """Stop every process of the shell's job, as Ctrl+Z does, and return when it goes on."""
    handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
    os.killpg(os.getpgrp(), signal.SIGTSTP)
    signal.signal(signal.SIGTSTP, handler)
