"""Questions about the player's history. None of them replays a game."""

import json
from contextlib import closing, suppress
from datetime import date, datetime
from typing import NamedTuple

from ai.registry.levels import RATED_RANKINGS, RATINGS, even_match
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
    found = []
    for ranking, deal, assisted, *columns in games.query(
        f"""SELECT ranking, deal, assisted,
        json_group_array(score), json_group_array(status != 'finished')
        FROM games WHERE {_SOUND} GROUP BY assisted, deal, ranking
        ORDER BY assisted, deal, kind DESC, length(ranking), ranking"""
    ):
        ends = list(zip(*map(json.loads, columns), strict=True))
        found.append(
            Best(ranking, deal, bool(assisted), len(ends), max(ends)[0], _mean_score(ends))
        )
    return found


def _mean_score(ends: list[tuple[int, bool]]) -> float | None:
    """Kaplan and Meier's estimate: an unfinished game counts as the games that got further do.

    Leaving such games out would flatter a player who gives up bad ones.
    """
    if all(unfinished for _, unfinished in ends):
        return None
    mean, weight_left = 0.0, 1.0
    for index, (score, unfinished) in enumerate(sorted(ends)):
        if not unfinished or index == len(ends) - 1:
            weight = weight_left / (len(ends) - index)
            mean, weight_left = mean + weight * score, weight_left - weight
    return round(mean, 9)


def standings(games: SavedGames, kind: str, assisted: bool = False) -> dict[str, Standing]:
    rows = games.query(
        """SELECT opponent, sum(result = 'win'), sum(result = 'tie'), sum(result = 'loss')
        FROM games WHERE kind = ? AND result IS NOT NULL AND assisted = ? AND NOT is_copy
        AND typeof(opponent) = 'text' GROUP BY opponent""",
        kind,
        assisted,
    )
    return {opponent: Standing(*counts) for opponent, *counts in rows}


class Rating(NamedTuple):
    value: int = FIRST_RATING
    games: int = 0


def rating(games: SavedGames, kind: str, leaving_out: int | None = None) -> Rating:
    """From the games against levels that began unassisted, in the order they began.

    A game counts as lost for as long as it is unfinished, and help in it can only spoil a win.
    """
    value, count = float(FIRST_RATING), 0
    for opponent, result, assisted in games.query(
        """SELECT opponent, result, assisted FROM games WHERE ranking = ? AND NOT is_copy
        AND instr(settings, '"rated": true') AND id IS NOT ? ORDER BY id""",
        RATED_RANKINGS[kind],
        leaving_out,
    ):
        score = {"win": 1, "tie": 0.5}.get(result, 0)
        if opponent in RATINGS[kind] and not (assisted and score):
            value, count = rating_after(value, count, RATINGS[kind][opponent], score), count + 1
    return Rating(round(value), count)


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
