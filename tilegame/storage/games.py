"""Saves and loads the player's games."""

import sqlite3
import struct
import time
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path
from typing import Any

from tilegame.engine.deal import Dealer
from tilegame.engine.game import Game
from tilegame.errors import TilegameError
from tilegame.io.paths import data_folder
from tilegame.modes.match import Match
from tilegame.modes.session import Session
from tilegame.storage.database import StorageError, connect, explained, transaction


class SavedGames:
    """Connects when first used, and tries again at each use until that works."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "games.db"
        self._open: sqlite3.Connection | None = None

    @property
    def _connection(self) -> sqlite3.Connection:
        if self._open is None:
            self._open = connect(self.path)
        return self._open

    def close(self) -> None:
        if self._open:
            self._open.close()
            self._open = None

    def query(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        with explained(self.path):
            return self._connection.execute(sql, parameters).fetchall()

    def save(self, session: Session) -> bool:
        """Commit the whole sitting. Returns True if it had to become a game of its own.

        That happens when another copy of the program has played the same game on: both lines of
        play are kept. A failed save loses nothing if a later one works.
        """
        row = _row_of(session)
        with explained(self.path), transaction(self._connection):
            updated = self._connection.execute(
                f"UPDATE games SET {', '.join(f'{column} = :{column}' for column in row)} "
                "WHERE id = :id AND revision = :revision - 1",
                {**row, "id": session.id},
            ).rowcount
            saved_id = session.id
            if not updated:
                saved_id = self._connection.execute(
                    f"INSERT INTO games ({', '.join(row)}) VALUES (:{', :'.join(row)})", row
                ).lastrowid
            if session.day and self._has_other_try(saved_id, session.day):
                row["assisted"] = True  # its hands may have been seen
                self.query("UPDATE games SET assisted = 1 WHERE id = ?", saved_id)
        split_off = session.id not in (None, saved_id)
        session.id, session.revision, session.assisted = saved_id, row["revision"], row["assisted"]
        return split_off

    def _has_other_try(self, game_id: int | None, day: date) -> bool:
        return bool(self.query("SELECT 1 FROM games WHERE day = ? AND id != ?", str(day), game_id))

    def set_aside(self, game_id: int) -> None:
        """Keep an unfinished game in the history, but no longer resume it unasked."""
        self.query("UPDATE games SET status = 'left' WHERE id = ? AND status = 'playing'", game_id)

    def load(self, game_id: int) -> Session:
        rows = (
            self.query("SELECT * FROM games WHERE id = ?", game_id) if abs(game_id) < 2**63 else []
        )
        if not rows:
            raise StorageError(f"there is no saved game {game_id}")
        try:
            return _session_of(rows[0])
        except (TilegameError, ValueError, TypeError, LookupError, struct.error) as error:
            raise StorageError(f"game {game_id} in {self.path} is damaged: {error}") from error

    def latest_id(self, **wanted: object) -> int | None:
        """The game played last, of those whose columns have the wanted values."""
        conditions = "".join(f" AND {column} IS ?" for column in wanted)
        sql = f"SELECT id FROM games WHERE 1{conditions} ORDER BY updated DESC, id DESC LIMIT 1"
        rows = self.query(sql, *wanted.values())
        return rows[0]["id"] if rows else None

    def first_daily_id(self, day: date) -> int | None:
        first: int | None = self.query("SELECT min(id) FROM games WHERE day = ?", str(day))[0][0]
        return first


def _pack(numbers: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(numbers)}H", *numbers)


def _unpack(blob: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(blob) // 2}H", blob)


def _row_of(session: Session) -> dict[str, Any]:
    game, match = session.game, session.match
    return {
        "revision": session.revision + 1,
        "started": session.started.isoformat(timespec="seconds"),
        "updated": time.time(),
        "status": "finished" if session.finished else "playing",
        "mode": session.mode,
        "deal": game.dealer.deal,
        "seed": game.dealer.seed,
        "assisted": session.assisted,
        "day": str(session.day) if session.day else None,
        "opponent": session.opponent,
        "rounds": match.rounds if match else None,
        "score": game.position.score,
        "rival_score": match.rival.position.score if match else None,
        "result": match.result if match else None,
        "actions": _pack(game.actions),
        "rival_actions": _pack(match.rival.actions if match else ()),
        "written_hands": _pack(game.dealer.written_hands),
    }


def _session_of(row: sqlite3.Row) -> Session:
    dealer = Dealer(row["deal"], row["seed"], _unpack(row["written_hands"]), row["rounds"])
    game, rival = (Game(dealer, _unpack(row[side])) for side in ("actions", "rival_actions"))
    return Session(
        game,
        Match(game, rival) if row["mode"] == "match" else None,
        row["opponent"],
        date.fromisoformat(row["day"]) if row["day"] else None,
        bool(row["assisted"]),
        datetime.fromisoformat(row["started"]),
        row["id"],
        row["revision"],
    )
