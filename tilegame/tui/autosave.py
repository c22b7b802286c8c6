"""Saved games as the screens use them: a failure is a notice, and play goes on."""

from collections.abc import Callable
from typing import TypeVar

from tilegame.engine.deal import Deal
from tilegame.errors import TilegameError
from tilegame.modes.session import Session, share_line
from tilegame.storage import stats
from tilegame.storage.games import SavedGames
from tilegame.storage.resume import GameRequest, session_for

Answer = TypeVar("Answer")


class Autosave:
    def __init__(self, games: SavedGames, tell: Callable[[str], None]) -> None:
        self.games, self._tell = games, tell
        self.trouble = ""
        """Why the last save failed, until one works."""
        self._told: set[str] = set()

    def start(self, request: GameRequest, deal: Deal) -> Session:
        session = self._ask(lambda: session_for(request, self.games, deal), None) or request.fresh(
            deal
        )
        if session.day and session.assisted and not session.id:
            self._tell(f"This is practice, as the first try counts:\n{self.daily_result(session)}")
        return session

    def save(self, session: Session) -> None:
        try:
            split_off = self.games.save(session)
        except TilegameError as error:
            self.trouble = str(error)
            self._warn(error)
            return
        self.trouble = ""
        if split_off:
            self._tell("Another window has played this game on, so yours is now saved apart.")

    def set_aside(self, session: Session) -> None:
        if game_id := session.id:
            self._ask(lambda: self.games.set_aside(game_id), None)

    def best_score(self, like: Session) -> int:
        return self._ask(lambda: stats.best_score(self.games, like), 0)

    def standings(self) -> dict[str, stats.Standing]:
        return self._ask(lambda: stats.standings(self.games), {})

    def daily_result(self, session: Session) -> str:
        """The line to share, which is always that of the day's first try."""

        def first_try() -> Session:
            first = self.games.first_daily_id(session.day) if session.day else None
            return self.games.load(first) if first and first != session.id else session

        return share_line(self._ask(first_try, session))

    def _ask(self, question: Callable[[], Answer], otherwise: Answer) -> Answer:
        try:
            return question()
        except TilegameError as error:
            self._warn(error)
            return otherwise

    def _warn(self, error: TilegameError) -> None:
        if str(error) not in self._told:
            self._told.add(str(error))
            self._tell(f"You can play on, but {error}.")
