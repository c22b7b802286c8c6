"""Opens the SQLite file of saved games. It is checked before anything is written to it."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tilegame.errors import TilegameError
from tilegame.io.files import check_format

FORMAT = 1
_APPLICATION_ID = 0x74696C65  # "tile"
_SCHEMA = (
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        revision INTEGER NOT NULL,
        started TEXT NOT NULL,
        updated REAL NOT NULL,
        status TEXT NOT NULL CHECK (status IN ('playing', 'left', 'finished')),
        mode TEXT NOT NULL CHECK (mode IN ('solo', 'daily', 'match')),
        deal TEXT NOT NULL,
        seed INTEGER NOT NULL,
        assisted INTEGER NOT NULL,
        day TEXT,
        opponent TEXT,
        rounds INTEGER,
        score INTEGER NOT NULL,
        rival_score INTEGER,
        result TEXT,
        actions BLOB NOT NULL,
        rival_actions BLOB NOT NULL,
        written_hands BLOB NOT NULL
    )""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


class StorageError(TilegameError):
    """Saved games cannot be read or written."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's and the system's errors into ones that say what is wrong and where."""
    try:
        yield
    except sqlite3.OperationalError as error:
        raise StorageError(f"cannot use the saved games in {path}: {error}") from error
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise StorageError(
            f"the saved games in {path} are damaged ({error}); the file has been left as it is, "
            "and moving it away starts a new one"
        ) from error
    except OSError as error:
        raise StorageError(f"cannot use the saved games in {path}: {error.strerror}") from error


def connect(path: Path) -> sqlite3.Connection:
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        # A write-ahead log needs files of its own, which a read-only folder cannot take.
        frozen = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
        address = path.absolute().as_uri() + ("?immutable=1" if frozen else "")
        connection = sqlite3.connect(address, uri=True, timeout=2, isolation_level=None)
        try:
            if not _holds_our_games(connection, path):
                _create(connection, path)
            if not frozen:
                _use_write_ahead_log(connection)
        except BaseException:
            connection.close()
            raise
        connection.row_factory = sqlite3.Row
        return connection


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def _holds_our_games(connection: sqlite3.Connection, path: Path) -> bool:
    """False for a blank database. One that is neither blank nor ours and sound is an error."""
    application, version, network = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or version or network):
        return False
    if version > FORMAT:
        check_format(version, FORMAT, str(path))
    if (application, version) != (_APPLICATION_ID, FORMAT):
        raise StorageError(f"{path} is not a tilegame database; it has been left as it is")
    if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise sqlite3.DatabaseError("it fails SQLite's check")
    return True


def _create(connection: sqlite3.Connection, path: Path) -> None:
    with transaction(connection):
        if not _holds_our_games(connection, path):  # another copy may have got here first
            for statement in _SCHEMA:
                connection.execute(statement)


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """A move then outlives a killed process without waiting for the disk."""
    for _ in range(20):
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = NORMAL")
        except sqlite3.OperationalError as error:
            # SQLite does not wait for this lock. The slower journal is as safe, if it stays.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                return
            time.sleep(0.01)
        else:
            return
