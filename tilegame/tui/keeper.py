"""Saved games as the screens use them: a failure is a notice, and play goes on."""

from collections.abc import Callable
from typing import TypeVar

from tilegame.engine.deal import Deal
from tilegame.engine.errors import TilegameError
from tilegame.storage import stats
from tilegame.storage.games import SavedGames
from tilegame.storage.sitting import Sitting, share_line
from tilegame.storage.starting import Wish, sitting_for

Answer = TypeVar("Answer")


class Keeper:
    def __init__(self, games: SavedGames, tell: Callable[[str], None]) -> None:
        self.games, self._tell = games, tell
        self.trouble = ""
        """Why the last save failed, until one works."""
        self._told: set[str] = set()

    def start(self, wish: Wish, deal: Deal) -> Sitting:
        sitting = self._ask(lambda: sitting_for(wish, self.games, deal), None) or wish.fresh(deal)
        if sitting.day and sitting.assisted and not sitting.id:
            self._tell(f"This is practice, as the first try counts:\n{self.daily_result(sitting)}")
        return sitting

    def save(self, sitting: Sitting) -> None:
        try:
            split_off = self.games.save(sitting)
        except TilegameError as error:
            self.trouble = str(error)
            self._warn(error)
            return
        self.trouble = ""
        if split_off:
            self._tell("Another window has played this game on, so yours is now saved apart.")

    def set_aside(self, sitting: Sitting) -> None:
        if game_id := sitting.id:
            self._ask(lambda: self.games.set_aside(game_id), None)

    def best_score(self, like: Sitting) -> int:
        return self._ask(lambda: stats.best_score(self.games, like), 0)

    def standings(self) -> dict[str, stats.Standing]:
        return self._ask(lambda: stats.standings(self.games), {})

    def daily_result(self, sitting: Sitting) -> str:
        """The line to share, which is always that of the day's first try."""

        def first_try() -> Sitting:
            first = self.games.first_daily_id(sitting.day) if sitting.day else None
            return self.games.load(first) if first and first != sitting.id else sitting

        return share_line(self._ask(first_try, sitting))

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
