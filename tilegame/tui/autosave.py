"""Saved games as the screens use them: on a thread of their own, and a failure is a notice."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from tilegame.errors import TilegameError
from tilegame.modes.session import Session
from tilegame.storage.games import Row, SavedGames, row_of

Answer = TypeVar("Answer")
Question = Callable[[SavedGames], Answer]

_LOCK_SECONDS, _LAST_TRIES = 0.4, 5


class Autosave:
    """Jobs run in order, so a question sees every save that was asked for before it."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._games, self._thread = SavedGames(timeout=_LOCK_SECONDS), ThreadPoolExecutor(1)
        self._notify, self._told = notify, set[str]()
        self._unsaved: dict[Session, Row] = {}
        """Each game stays here until it has been written."""
        self._lock, self._flush_is_due, self._closed = threading.Lock(), False, False
        self.last_error = ""
        """Why the last save failed, until one works."""

    def save(self, session: Session) -> None:
        row = row_of(session)
        with self._lock:
            self._unsaved[session] = row
            was_due, self._flush_is_due = self._flush_is_due, True
        if not was_due:
            self.later(lambda _: self._flush())

    def _flush(self) -> None:
        with self._lock:
            waiting, self._flush_is_due = dict(self._unsaved), False
        for session, row in waiting.items():
            try:
                saved = self._games.save_row(row, session.stored)
            except TilegameError as error:
                self.last_error = str(error)
                raise
            with self._lock:
                if self._unsaved[session] is row:
                    del self._unsaved[session]
            session.assisted = session.assisted or saved.assisted
            if saved.split_off:
                self._notify("Another window has played this game on, so yours is now saved apart.")
        self.last_error = ""

    def mark_assisted(self, session: Session) -> None:
        session.assisted = True
        if number := session.stored.id:  # a whole save would split off another window's copy
            self.later(lambda games: games.mark_assisted(number))
        if not number or session in self._unsaved:
            self.save(session)

    def later(self, job: Question[Answer]) -> Future[Answer | None]:
        """Its result is None if it fails."""

        def run() -> Answer | None:
            try:
                return job(self._games)
            except TilegameError as error:
                if str(error) not in self._told:
                    self._told.add(str(error))
                    self._notify(f"You can play on, but {error}.")
                return None

        with self._lock:
            return Future() if self._closed else self._thread.submit(run)

    def ask(self, question: Question[Answer], otherwise: Answer) -> Answer:
        answer = self.later(question).result()
        return otherwise if answer is None else answer

    def require(self, question: Question[Answer]) -> Answer:
        """As `ask`, but a failure is raised."""
        return self._thread.submit(question, self._games).result()

    def close(self) -> list[Session]:
        """Returns the games that could not be saved even now."""
        for _ in range(_LAST_TRIES):
            if self._unsaved and not self._closed:
                self.later(lambda _: self._flush()).result()
        self.later(SavedGames.close)
        with self._lock:
            self._closed = True
        self._thread.shutdown()
        return list(self._unsaved)
