"""What a player asks to play, and which saved games would answer that."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tilegame.engine import duel
from tilegame.engine.deal import Deal
from tilegame.modes import match
from tilegame.modes.daily import Daily, today
from tilegame.modes.duel import DuelSession
from tilegame.modes.match import Match
from tilegame.modes.session import Session
from tilegame.modes.solo import Solo, new_dealer
from tilegame.modes.timed import Timed
from tilegame.modes.versus import Opponent


@dataclass(frozen=True)
class GameRequest:
    make: Callable[[Deal], Session] = Solo.new
    """Makes a new game, given the player's usual deal."""
    wanted: dict[str, Any] = field(default_factory=dict)
    """The kind, deal, seed and settings that a saved game must have. Any will do for the rest."""
    new: bool = False


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def solo_request(
    deal: Deal | None = None,
    seed: int | None = None,
    new: bool = False,
    timed: bool = False,
    fair: bool = False,
) -> GameRequest:
    """With nothing given, the last unfinished game of any mode will do."""
    mode, wanted = Timed if timed else Solo, _given(deal=deal, seed=seed)
    if wanted or new or timed or fair:
        wanted |= {"kind": mode.kind, "fair": fair or None}
    return GameRequest(lambda usual: mode.new(deal or usual, seed, fair), wanted, new)


def daily_request(new: bool = False) -> GameRequest:
    day = today()
    return GameRequest(lambda _: Daily.of(day), {"kind": Daily.kind, "day": str(day)}, new)


def versus_request(
    kind: str,
    against: Opponent,
    rounds: int | None = None,
    endless: bool = False,
    deal: Deal | None = None,
    seed: int | None = None,
    new: bool = False,
    any_opponent: bool = False,
) -> GameRequest:
    """A match or a duel. With `any_opponent`, `against` is only for a new game."""
    modes: dict[str, tuple[type[Match | DuelSession], int]] = {
        Match.kind: (Match, match.DEFAULT_ROUNDS),
        DuelSession.kind: (DuelSession, duel.DEFAULT_ROUNDS),
    }
    mode, usual_rounds = modes[kind]
    wanted = {"kind": kind, **_given(deal=deal, seed=seed, rounds=rounds)}
    wanted |= {"rounds": None} if endless else {}
    wanted |= {} if any_opponent else {"opponent": against.name, "model": against.model}

    def make(usual_deal: Deal) -> Session:
        dealer = new_dealer(deal or usual_deal, seed, None if endless else rounds or usual_rounds)
        return mode(dealer, against, assisted=seed is not None)

    return GameRequest(make, wanted, new)
