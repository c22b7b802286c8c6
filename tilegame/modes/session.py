"""One of the player's games or matches, with all that is kept about it."""

from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from typing import Literal

from tilegame.engine.deal import Deal, Dealer
from tilegame.engine.game import Game
from tilegame.engine.rng import DAILY, fold_in, fresh_seed
from tilegame.modes.match import Match

Mode = Literal["solo", "daily", "match"]


def _now() -> datetime:
    return datetime.now(UTC)


@dataclass
class Session:
    game: Game
    match: Match | None = None
    opponent: str | None = None
    day: date | None = None
    assisted: bool = False
    """Played with undo, hints or hands known beforehand, and so ranked apart."""
    started: datetime = field(default_factory=_now)
    id: int | None = None
    """None until it is first saved."""
    revision: int = 0
    """Counts saves, which shows when another copy of the program has played the same game on."""

    @property
    def mode(self) -> Mode:
        return "match" if self.match else "daily" if self.day else "solo"

    @property
    def finished(self) -> bool:
        return bool(self.match.result) if self.match else self.game.position.over

    @property
    def awaits_player(self) -> bool:
        return not self.finished and not (self.match and self.match.done(self.game))


def new_solo(deal: Deal, seed: int | None = None) -> Session:
    dealer = Dealer(deal, fresh_seed() if seed is None else seed)
    return Session(Game(dealer), assisted=seed is not None)


def new_match(deal: Deal, opponent: str, rounds: int | None, seed: int | None = None) -> Session:
    dealer = Dealer(deal, fresh_seed() if seed is None else seed, last_round=rounds)
    match = Match(Game(dealer), Game(dealer))
    return Session(match.player, match, opponent, assisted=seed is not None)


def today() -> date:
    return _now().date()


def new_daily(day: date) -> Session:
    return Session(Game(Dealer("classic", fold_in(fold_in(day.toordinal(), DAILY), 0))), day=day)


def retry_from(game: Game, moves: int) -> Session:
    """The same game again from after its first moves. Fresh hands follow a record's own."""
    seed = game.dealer.seed
    dealer = replace(game.dealer, seed=fresh_seed() if seed is None else seed, last_round=None)
    return Session(Game(dealer, game.actions[:moves]), assisted=True)


def without_future(game: Game) -> Game:
    """A copy that knows only the hands dealt so far, as a record does."""
    hands = [game.dealer.hand(number) for number in range(1, game.position.round + 1)]
    return Game(Dealer(game.dealer.deal, None, hands), game.actions)


def share_line(session: Session) -> str:
    position = session.game.position
    note = ", unfinished" * (not session.finished) + ", assisted" * session.assisted
    return f"tilegame daily {session.day}: {position.score:,} points, round {position.round}{note}"
