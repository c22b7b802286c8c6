"""Questions about the player's history. None of them replays a game."""

import json
from collections import Counter
from contextlib import closing, suppress
from datetime import date, datetime
from typing import NamedTuple

from ai.levels import RATED_RANKINGS, RATINGS, even_match
from tilegame.modes.daily import Daily
from tilegame.modes.rating import FIRST_RATING, Standing, rating_after
from tilegame.modes.session import Session
from tilegame.storage.database import StorageError
from tilegame.storage.games import SavedGames

_TYPES = {
    "'integer'": ("score", "assisted"),
    "'text'": ("started", "kind", "ranking", "deal", "status"),
    "'blob'": ("actions",),
    "'null', 'integer'": ("opponent_score", "lines", "best_clear"),
    "'null', 'text'": ("opponent", "result"),
    "'null', 'real'": ("accuracy",),
}
_SOUND = " AND ".join(f"typeof({c}) IN ({kinds})" for kinds, each in _TYPES.items() for c in each)
"""A damaged row is left out, so that it cannot hide the others."""


class Best(NamedTuple):
    kind: str
    deal: str
    assisted: bool
    games: int
    best: int
    mean: float | None


class Entry(NamedTuple):
    id: int
    started: str
    kind: str
    deal: str
    assisted: bool
    status: str
    score: int
    moves: int
    opponent: str | None
    rival_score: int | None
    result: str | None
    lines: int | None
    best_clear: int | None
    accuracy: float | None

    @property
    def local_time(self) -> str:
        try:
            return f"{datetime.fromisoformat(self.started).astimezone():%Y-%m-%d %H:%M}"
        except (ValueError, OverflowError, OSError):
            return "?"

    @property
    def title(self) -> str:
        return f"{self.kind.split()[-1]} vs {self.opponent}" if self.opponent else self.kind

    @property
    def remarks(self) -> str:
        outcome = f"{self.result} ({self.rival_score or 0:,})" if self.result else ""
        notes = (
            outcome if self.status == "finished" else "unfinished",
            "assisted" if self.assisted else "",
            self.deal if self.deal != "classic" else "",
        )
        return ", ".join(filter(None, notes))


_ENTRY = """id, started, ranking, deal, assisted, status, score, length(actions) / 2, opponent,
    opponent_score, result, lines, best_clear, accuracy"""


def _entries(games: SavedGames, where: str, *parameters: object) -> list[Entry]:
    rows = games.query(f"SELECT {_ENTRY} FROM games WHERE {_SOUND} {where}", *parameters)
    return [Entry(*row)._replace(assisted=bool(row["assisted"])) for row in rows]


def history(games: SavedGames, limit: int, skip: int = 0) -> list[Entry]:
    """Newest first."""
    return _entries(games, "ORDER BY id DESC LIMIT ? OFFSET ?", limit, skip)


def finished_games(games: SavedGames, ranking: str, limit: int) -> list[Entry]:
    """The latest of one ranking, oldest first."""
    where = "AND status = 'finished' AND ranking = ? ORDER BY id DESC LIMIT ?"
    return _entries(games, where, ranking, limit)[::-1]


def rankings_played(games: SavedGames) -> list[str]:
    """Those with a finished game, the one played last first."""
    sql = """SELECT ranking FROM games WHERE status = 'finished' AND typeof(ranking) = 'text'
        GROUP BY ranking ORDER BY max(id) DESC"""
    return [row[0] for row in games.query(sql)]


def game_count(games: SavedGames) -> int:
    return int(games.query("SELECT count(*) FROM games")[0][0])


def has_played(games: SavedGames, kind: str | None = None) -> bool:
    return bool(games.query("SELECT 1 FROM games WHERE kind = coalesce(?, kind) LIMIT 1", kind))


class Rank(NamedTuple):
    """A game among the others that are ranked with it."""

    best: int = 0
    """Of the others."""
    place: int = 1
    games: int = 1


def rank(games: SavedGames, session: Session) -> Rank:
    [(best, better, others)] = games.query(
        """SELECT max(score), sum(score > ?), count(*) FROM games WHERE typeof(score) = 'integer'
        AND ranking = ? AND deal = ? AND assisted = ? AND id IS NOT ?""",
        session.scores[0],
        session.ranking,
        session.game.dealer.deal,
        session.assisted,
        session.stored.id,
    )
    return Rank(best or 0, 1 + (better or 0), 1 + others)


def bests(games: SavedGames) -> list[Best]:
    """A game that was given up counts at its score. The one still in play is in no mean yet."""
    in_play = {}
    for *group, score, updated in games.query(
        f"""SELECT ranking, deal, assisted, score, max(updated) FROM games
        WHERE status = 'playing' AND {_SOUND} GROUP BY ranking, deal, assisted"""
    ):
        in_play[*group, updated] = score

    found = []
    for ranking, deal, assisted, last_played, count, best, total in games.query(
        f"""SELECT ranking, deal, assisted, max(updated), count(*), max(score), total(score)
        FROM games WHERE {_SOUND} GROUP BY assisted, deal, ranking
        ORDER BY assisted, deal, min(kind) DESC, length(ranking), ranking"""
    ):
        ended = count
        if (ranking, deal, assisted, last_played) in in_play:
            ended -= 1
            total -= in_play[ranking, deal, assisted, last_played]
        mean = total / ended if ended else None
        found.append(Best(ranking, deal, bool(assisted), count, best, mean))
    return found


_BEGAN_UNASSISTED = """instr(settings, '"rated": true') > 0"""


def standings(games: SavedGames, kind: str, assisted: bool = False) -> dict[str, Standing]:
    """By how the games began. A rated game that was left is a loss here, as in the rating."""
    results: dict[str, Counter[str]] = {}
    for opponent, ranking, result, count in games.query(
        f"""SELECT opponent, ranking, result, count(*) FROM games
        WHERE kind = ? AND {_BEGAN_UNASSISTED} = ? AND NOT is_copy AND typeof(opponent) = 'text'
        GROUP BY opponent, ranking, result""",
        kind,
        not assisted,
    ):
        is_rated = not assisted and ranking == RATED_RANKINGS[kind] and opponent in RATINGS[kind]
        if result or is_rated:
            results.setdefault(opponent, Counter())[result or "loss"] += count
    return {
        name: Standing(each["win"], each["tie"], each["loss"]) for name, each in results.items()
    }


class Rating(NamedTuple):
    value: int = FIRST_RATING
    games: int = 0


class RatingChange(NamedTuple):
    game: int
    before: int
    after: int


def rating_changes(games: SavedGames, kind: str) -> list[RatingChange]:
    """From the games against levels that began unassisted, in the order of their last moves.

    A game counts as lost for as long as it is unfinished.
    """
    value = float(FIRST_RATING)
    changes: list[RatingChange] = []
    for game, opponent, result in games.query(
        f"""SELECT id, opponent, result FROM games
        WHERE ranking = ? AND NOT is_copy AND {_BEGAN_UNASSISTED} ORDER BY updated, id""",
        RATED_RANKINGS[kind],
    ):
        if opponent in RATINGS[kind]:
            score = {"win": 1, "tie": 0.5}.get(result, 0)
            after = rating_after(value, len(changes), RATINGS[kind][opponent], score)
            changes.append(RatingChange(game, round(value), round(after)))
            value = after
    return changes


def rating(games: SavedGames, kind: str) -> Rating:
    changes = rating_changes(games, kind)
    return Rating(changes[-1].after, len(changes)) if changes else Rating()


def rating_change(games: SavedGames, session: Session) -> RatingChange | None:
    changes = rating_changes(games, session.kind)
    return next((change for change in changes if change.game == session.stored.id), None)


def suggested_level(kind: str) -> str:
    with suppress(StorageError), closing(SavedGames(timeout=0.2)) as games:
        return even_match(kind, rating(games, kind).value)
    return even_match(kind, FIRST_RATING)


def first_daily(games: SavedGames, daily: Daily) -> Daily:
    """The try that counts, on the day of this one."""
    first = games.first_try(daily)
    counting = games.load(first) if first and first != daily.stored.id else daily
    return counting if isinstance(counting, Daily) else daily


def daily_scores(games: SavedGames) -> dict[date, int]:
    """The score of each day's first try, if that was finished."""
    scores = {}
    for settings, score, status, _ in games.query(
        f"SELECT settings, score, status, min(id) FROM games WHERE kind = 'daily' AND {_SOUND} "
        "GROUP BY settings"
    ):
        with suppress(ValueError, TypeError, KeyError):
            if status == "finished":
                scores[date.fromisoformat(json.loads(settings)["day"])] = score
    return scores
