"""The daily game: the same hands for everyone on a UTC date. Only the first try counts."""

from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Self

from tilegame.engine.deal import Dealer
from tilegame.engine.game import EMPTY_START, Game
from tilegame.engine.position import Position
from tilegame.engine.rng import DAILY, fold_in
from tilegame.modes.session import Session, Settings
from tilegame.modes.solo import Solo


def today() -> date:
    return datetime.now(UTC).date()


def streak(days: Collection[date], until: date) -> int:
    """The days in a row that were played. Today does not break it while it can still be played."""
    day, length = until if until in days else until - timedelta(1), 0
    while day - timedelta(length) in days:
        length += 1
    return length


class Daily(Solo):
    kind = "daily"

    def __init__(self, game: Game, day: date) -> None:
        super().__init__(game)
        self.day = day

    @classmethod
    def of(cls, day: date, start: Position = EMPTY_START) -> Self:
        seed = fold_in(fold_in(day.toordinal(), DAILY), 0)
        return cls(Game(Dealer("classic", seed), (), start), day)

    @classmethod
    def restore(
        cls, settings: Settings, dealer: Dealer, start: Position, actions: Sequence[Sequence[int]]
    ) -> Self:
        return cls(Game(dealer, actions[0], start), date.fromisoformat(settings["day"]))

    @property
    def settings(self) -> Settings:
        return {"day": str(self.day)}

    @property
    def title(self) -> str:
        return f"Daily {self.day}"

    @property
    def share_line(self) -> str:
        position = self.game.position
        note = ", unfinished" * (not self.outcome) + ", assisted" * self.assisted
        return f"tilegame daily {self.day}: {position.score:,} points, round {position.round}{note}"

    def again(self) -> Session:
        return Solo.new(self.game.dealer.deal)
