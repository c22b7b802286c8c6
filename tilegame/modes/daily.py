"""The daily game: the same hands for everyone on a date. Only the first try counts."""

import math
from collections.abc import Collection, Sequence
from datetime import date, datetime, time, timedelta
from typing import Self

from tilegame.engine.deal import Deal, Dealer
from tilegame.engine.game import EMPTY_START, Game
from tilegame.engine.position import Position
from tilegame.engine.rng import DAILY, fold_in
from tilegame.modes.session import GameRequest, Offer, Session, Settings
from tilegame.modes.solo import Solo


def today() -> date:
    """The player's own date."""
    return _now().date()


def _now() -> datetime:
    return datetime.now().astimezone()


def next_game_in() -> str:
    """How long it is until the player's midnight, in words."""
    now = _now()
    midnight = datetime.combine(now.date() + timedelta(1), time()).astimezone()
    hours, minutes = divmod(math.ceil((midnight - now).total_seconds() / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def streak(days: Collection[date], until: date) -> int:
    """The days in a row that were played. Today does not break it while it can still be played."""
    day = until if until in days else until - timedelta(1)
    length = 0
    while day - timedelta(length) in days:
        length += 1
    return length


class Daily(Solo):
    kind = "daily"
    rules = "Everyone gets the same hands on a date, and the first try counts."

    def __init__(self, game: Game, day: date) -> None:
        super().__init__(game)
        self.day = day

    @classmethod
    def of(cls, day: date, start: Position = EMPTY_START) -> Self:
        seed = fold_in(fold_in(day.toordinal(), DAILY), 0)
        return cls(Game(Dealer("classic", seed), (), start), day)

    @classmethod
    def todays(cls, new: bool = False) -> GameRequest:
        day = today()
        return GameRequest(lambda _: cls.of(day), {"kind": cls.kind, "day": str(day)}, new)

    @classmethod
    def offers(cls) -> list[Offer]:
        return [Offer("Daily", "the same hands for everyone", "y", cls.todays())]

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
        note = "" if self.outcome else ", unfinished"
        if self.assisted:
            note += ", assisted"
        return f"tilegame daily {self.day}: {position.score:,} points, round {position.round}{note}"

    @property
    def stays_resumable(self) -> bool:
        return True

    @property
    def help_warning(self) -> str | None:
        return "This try is the one that counts. A hint or an undo marks it as assisted."

    def again(self, deal: Deal) -> Session:
        return Solo.new(deal)
