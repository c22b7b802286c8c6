"""Questions about the player's history. None of them replays a game."""

from datetime import datetime
from typing import NamedTuple

from tilegame.modes.session import Session
from tilegame.storage.games import SavedGames

# Matches of different lengths are different contests.
_KIND = """CASE WHEN mode != 'match' THEN mode WHEN rounds IS NULL THEN 'endless match'
    ELSE rounds || '-round match' END"""


class Best(NamedTuple):
    kind: str
    deal: str
    assisted: bool
    games: int
    best: int
    mean: float | None
    """Of the finished games."""


class Standing(NamedTuple):
    wins: int = 0
    ties: int = 0
    losses: int = 0

    def __str__(self) -> str:
        return f"{self.wins} won, {self.ties} tied, {self.losses} lost"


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

    @property
    def local_time(self) -> str:
        return f"{datetime.fromisoformat(self.started).astimezone():%Y-%m-%d %H:%M}"

    @property
    def title(self) -> str:
        return f"vs {self.opponent}" if self.opponent else self.kind

    @property
    def remarks(self) -> str:
        outcome = f"{self.result} ({self.rival_score:,})" if self.result else ""
        notes = (
            outcome if self.status == "finished" else "unfinished",
            "assisted" if self.assisted else "",
            self.deal if self.deal != "classic" else "",
        )
        return ", ".join(filter(None, notes))


def best_score(games: SavedGames, like: Session) -> int:
    """The best of the other games that are ranked with this one."""
    rows = games.query(
        "SELECT max(score) FROM games "
        "WHERE mode = ? AND deal = ? AND assisted = ? AND rounds IS ? AND id IS NOT ?",
        like.mode,
        like.game.dealer.deal,
        like.assisted,
        like.match.rounds if like.match else None,
        like.id,
    )
    return rows[0][0] or 0


def bests(games: SavedGames) -> list[Best]:
    rows = games.query(
        f"""SELECT {_KIND} AS kind, deal, assisted, count(*), max(score),
            avg(CASE WHEN status = 'finished' THEN score END)
        FROM games GROUP BY kind, deal, assisted ORDER BY assisted, deal, mode DESC, rounds"""
    )
    return [Best(kind, deal, bool(assisted), *rest) for kind, deal, assisted, *rest in rows]


def standings(games: SavedGames, assisted: bool = False) -> dict[str, Standing]:
    rows = games.query(
        """SELECT opponent, sum(result = 'win'), sum(result = 'tie'), sum(result = 'loss')
        FROM games WHERE result IS NOT NULL AND assisted = ? GROUP BY opponent""",
        assisted,
    )
    return {opponent: Standing(*counts) for opponent, *counts in rows}


def history(games: SavedGames, limit: int, skip: int = 0) -> list[Entry]:
    """Newest first."""
    rows = games.query(
        f"""SELECT id, started, {_KIND}, deal, assisted, status, score, length(actions) / 2,
            opponent, rival_score, result
        FROM games ORDER BY id DESC LIMIT ? OFFSET ?""",
        limit,
        skip,
    )
    return [Entry(*row)._replace(assisted=bool(row["assisted"])) for row in rows]


def game_count(games: SavedGames) -> int:
    return int(games.query("SELECT count(*) FROM games")[0][0])


def recent_scores(games: SavedGames, limit: int) -> list[int]:
    """Of finished games, oldest first."""
    sql = "SELECT score FROM games WHERE status = 'finished' ORDER BY id DESC LIMIT ?"
    return [row[0] for row in reversed(games.query(sql, limit))]
