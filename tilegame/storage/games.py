"""Saves and loads the player's games."""

import json
import sqlite3
import struct
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from tilegame.engine.deal import DEALS, Deal, Dealer
from tilegame.engine.game import EMPTY_START
from tilegame.engine.position import Position, pieces_of
from tilegame.engine.rng import MAX_SEED
from tilegame.engine.rules import SLOTS, piece_in
from tilegame.errors import TilegameError, check_whole, one_of
from tilegame.io.paths import data_folder
from tilegame.modes.registry import MODES
from tilegame.modes.request import GameRequest
from tilegame.modes.session import Session, Stored
from tilegame.records import start_as_dict, start_from_dict
from tilegame.storage.database import StorageError, connect, explained, transaction

Row = dict[str, Any]
"""A session as it stood at one moment, so that another thread can save it."""

_DAMAGE = TilegameError, ValueError, TypeError, LookupError, AttributeError, struct.error


class Saved(NamedTuple):
    assisted: bool
    split_off: bool
    """Another window had played the same game on, so this one became a game of its own."""


class SavedGames:
    """Connects when first used, and tries again at each use until that works."""

    def __init__(self, path: Path | None = None, timeout: float = 2) -> None:
        self.path, self._timeout = path or data_folder() / "games.db", timeout
        self._open: sqlite3.Connection | None = None

    @property
    def _connection(self) -> sqlite3.Connection:
        if self._open is None:
            self._open = connect(self.path, self._timeout)
        return self._open

    def close(self) -> None:
        if self._open:
            self._open.close()
            self._open = None

    def query(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        with explained(self.path):
            return self._connection.execute(sql, parameters).fetchall()

    def save(self, session: Session) -> bool:
        """Returns whether the game had to be split off."""
        session.assisted, split_off = self.save_row(row_of(session), session.stored)
        return split_off

    def save_row(self, row: Row, stored: Stored) -> Saved:
        """Commit the whole game. A failed save loses nothing if a later one works."""
        with explained(self.path), transaction(self._connection):
            sql = "SELECT revision, assisted, actions FROM games WHERE id = ?"
            old = self._connection.execute(sql, [stored.id]).fetchone()
            split_off = old is not None and old["revision"] != stored.revision
            game_id = stored.id if old and not split_off else None
            assisted = row["assisted"] or (old is not None and bool(old["assisted"]))
            if not game_id or old["actions"] != row["actions"]:
                # Another try at the same hands may have shown the player what is coming.
                sql = "SELECT 1 FROM games WHERE seed = ? AND deal = ? AND id IS NOT ? LIMIT 1"
                assisted = assisted or bool(self.query(sql, row["seed"], row["deal"], game_id))
            new = Stored(game_id, stored.revision + 1, stored.is_copy or split_off)
            row = row | vars(new) | {"assisted": assisted}
            sql = f"INSERT OR REPLACE INTO games ({', '.join(row)}) VALUES (:{', :'.join(row)})"
            new.id = self._connection.execute(sql, row).lastrowid
        vars(stored).update(vars(new))
        return Saved(assisted, split_off)

    def set_aside(self, game_id: int | None) -> None:
        """Keep an unfinished game in the history, but no longer resume it unasked."""
        self.query("UPDATE games SET status = 'left' WHERE id = ? AND status = 'playing'", game_id)

    def mark_assisted(self, game_id: int) -> None:
        self.query("UPDATE games SET assisted = 1 WHERE id = ?", game_id)

    def set_accuracy(self, game_id: int | None, accuracy: float | None) -> None:
        self.query("UPDATE games SET accuracy = ? WHERE id = ?", accuracy, game_id)

    def holding(self, position: Position) -> list[int]:
        """The unfinished, unassisted games that a plan for this position would help."""
        key, found = _hand_key(position), []
        sql = """SELECT id, held_hands FROM games WHERE status IN ('playing', 'left')
            AND NOT assisted AND (held_hands IS NULL OR instr(held_hands, ?))"""
        for game_id, held in self.query(sql, key):
            with suppress(StorageError):  # format 1 did not store them
                if held or key in map(_hand_key, self.load(game_id).held_hands()):
                    found.append(game_id)
        return found

    def load(self, game_id: int) -> Session:
        in_range = abs(game_id) <= MAX_SEED
        rows = self.query("SELECT * FROM games WHERE id = ?", game_id) if in_range else []
        if not rows:
            raise StorageError(f"there is no saved game {game_id}")
        try:
            return _session_of(rows[0])
        except _DAMAGE as error:
            raise StorageError(f"game {game_id} in {self.path} is damaged: {error}") from error

    def latest_id(self) -> int | None:
        rows = self.query("SELECT id FROM games ORDER BY updated DESC, id DESC LIMIT 1")
        return rows[0]["id"] if rows else None

    def first_try(self, session: Session) -> int | None:
        """The earliest saved game of the same kind with the same hands."""
        sql = "SELECT min(id) FROM games WHERE seed = ? AND kind = ?"
        first: int | None = self.query(sql, session.game.dealer.seed, session.kind)[0][0]
        return first

    def start(self, request: GameRequest, usual_deal: Deal) -> Session:
        """The game played last of the unfinished ones that answer a request, or else a new one."""
        sql = """SELECT id, kind, deal, seed, settings FROM games WHERE status = 'playing'
            ORDER BY updated DESC, id DESC"""
        unfinished = None
        for row in self.query(sql):
            with suppress(*_DAMAGE):  # one bad game must not keep the player from the others
                facts = json.loads(row["settings"]) | dict(row)
                if all(facts.get(name) == value for name, value in request.wanted.items()):
                    unfinished = self.load(row["id"])
                    break
        if unfinished and not request.new:
            return unfinished
        session = request.make(usual_deal)
        if first := self.first_try(session):
            session.assisted = True
        if unfinished and unfinished.stored.id != first:  # a first try can be gone back to
            self.set_aside(unfinished.stored.id)
        return session


def _pack(numbers: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(numbers)}H", *numbers)


def _unpack(blob: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(blob) // 2}H", blob)


def _hand_key(position: Position) -> str:
    pieces = sorted(piece_in(position.hand, slot) for slot in range(SLOTS))
    return f"[{'.'.join(f'{number:x}' for number in (*position.board, *pieces))}]"


def row_of(session: Session) -> Row:
    game, outcome = session.game, session.outcome
    (score, *other_scores), (actions, *other_actions) = session.scores, session.actions
    clears = session.clears() if outcome else None
    return {
        "started": session.started.isoformat(timespec="seconds"),
        "updated": time.time(),
        "kind": session.kind,
        "settings": json.dumps(session.settings),
        "deal": game.dealer.deal,
        "seed": game.dealer.seed,
        "start": None if game.start == EMPTY_START else json.dumps(start_as_dict(game.start)),
        "written_hands": _pack(game.dealer.written_hands),
        "actions": _pack(actions),
        "opponent_actions": _pack(other_actions[0] if other_actions else ()),
        "assisted": session.assisted,
        "status": "finished" if outcome else "playing",
        "ranking": session.ranking,
        "opponent": session.opponent,
        "score": score,
        "opponent_score": other_scores[0] if other_scores else None,
        "result": outcome if other_scores else None,
        "lines": None if clears is None else sum(clears),
        "best_clear": None if clears is None else max(clears, default=0),
        "accuracy": session.accuracy,
        "held_hands": "" if outcome else "".join(map(_hand_key, session.held_hands())),
    }


def _session_of(row: sqlite3.Row) -> Session:
    check_whole("its seed", row["seed"], 0, MAX_SEED)
    dealer = Dealer(
        one_of("its deal", row["deal"], DEALS), row["seed"], _unpack(row["written_hands"])
    )
    start = EMPTY_START if row["start"] is None else start_from_dict(json.loads(row["start"]))
    actions = _unpack(row["actions"]), _unpack(row["opponent_actions"])
    session = MODES[row["kind"]].restore(json.loads(row["settings"]), dealer, start, actions)
    for hand in dealer.written_hands:
        pieces_of(hand)  # raises for a number that is no hand
    session.assisted, session.started = (
        bool(row["assisted"]),
        datetime.fromisoformat(row["started"]),
    )
    session.accuracy = None if row["accuracy"] is None else float(row["accuracy"])
    session.stored = Stored(row["id"], int(row["revision"]), bool(row["is_copy"]))
    return session
