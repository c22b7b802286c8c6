"""Decides whether the player gets a saved game or a new one."""

from dataclasses import dataclass

from tilegame.engine.deal import Deal
from tilegame.modes.match import DEFAULT_ROUNDS
from tilegame.modes.session import Session, new_daily, new_match, new_solo, today
from tilegame.storage.games import SavedGames


@dataclass(frozen=True)
class GameRequest:
    """What the player asked for. Whatever is left out, any saved game will do."""

    opponent: str | None = None
    rounds: int | None = None
    endless: bool = False
    daily: bool = False
    deal: Deal | None = None
    seed: int | None = None
    new: bool = False

    def fresh(self, usual_deal: Deal) -> Session:
        if self.daily:
            return new_daily(today())
        if self.opponent:
            rounds = None if self.endless else self.rounds or DEFAULT_ROUNDS
            return new_match(self.deal or usual_deal, self.opponent, rounds, self.seed)
        return new_solo(self.deal or usual_deal, self.seed)

    def columns(self) -> dict[str, object]:
        """What a saved game must have to be the one that is meant."""
        given = {"opponent": self.opponent, "deal": self.deal, "seed": self.seed}
        columns: dict[str, object] = {
            key: value for key, value in given.items() if value is not None
        }
        if self.daily:
            columns["day"] = str(today())
        elif not self.opponent and (columns or self.new):
            columns["mode"] = "solo"
        if self.endless or self.rounds:
            columns["rounds"] = self.rounds
        return columns


def session_for(request: GameRequest, games: SavedGames, usual_deal: Deal) -> Session:
    unfinished = games.latest_id(status="playing", **request.columns())
    if unfinished is not None and not request.new:
        return games.load(unfinished)
    if unfinished is not None and not request.daily:
        games.set_aside(unfinished)
    session = request.fresh(usual_deal)
    if session.day and games.first_daily_id(session.day):
        session.assisted = True
    return session
