"""Every mode that is saved, by the name under which it is stored."""

from tilegame.modes.daily import Daily
from tilegame.modes.duel import DuelSession
from tilegame.modes.match import Match
from tilegame.modes.session import Session
from tilegame.modes.solo import Solo
from tilegame.modes.timed import Timed

MODES: dict[str, type[Session]] = {
    mode.kind: mode for mode in (Solo, Daily, Timed, Match, DuelSession)
}
