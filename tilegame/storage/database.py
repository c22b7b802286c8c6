"""Opens the SQLite file of saved games. It is checked before anything is written to it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tilegame.errors import TilegameError
from tilegame.io.files import check_format
from tilegame.storage.schema import FORMAT, migrate

_APPLICATION_ID = 0x74696C65  # "tile"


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


def connect(path: Path, timeout: float) -> sqlite3.Connection:
    """`timeout` is how many seconds to wait for another program's lock."""
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        connection = _open(str(path), timeout)  # not as a URI, which cannot name a network share
        try:
            _bring_up_to_date(connection, path)
        except sqlite3.OperationalError as error:
            connection.close()
            cause = getattr(error, "sqlite_errorname", "")
            if not (path.is_file() and cause.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN"))):
                raise
            return _read_only_copy(path)
        except BaseException:
            connection.close()
            raise
        return connection


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def _open(address: str, timeout: float, uri: bool = False) -> sqlite3.Connection:
    connection = sqlite3.connect(address, timeout=timeout, isolation_level=None, uri=uri)
    connection.text_factory = lambda text: text.decode(errors="replace")
    connection.row_factory = sqlite3.Row
    return connection


def _bring_up_to_date(connection: sqlite3.Connection, path: Path) -> None:
    found = _format_of(connection, path)
    if found:
        _check_structure(connection)
    if found < FORMAT:
        with transaction(connection):
            version = _format_of(connection, path)  # another window may have got here first
            if version < FORMAT:
                migrate(connection, version)
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {FORMAT}")
    # Format 1 used a write-ahead log. Without one, each move is in the file itself, and the file
    # works on a network share. The change waits for a time when no other window has it open.
    with suppress(sqlite3.OperationalError):
        connection.execute("PRAGMA journal_mode = DELETE")
    connection.execute("PRAGMA fullfsync = ON")  # on macOS, a plain sync may not reach the disk


def _read_only_copy(path: Path) -> sqlite3.Connection:
    """For a file of an earlier format in a folder that cannot be written."""
    copy = _open(":memory:", 0)
    options = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    with closing(_open(f"{path.absolute().as_uri()}?{options}", 0, uri=True)) as original:
        original.backup(copy)
    _bring_up_to_date(copy, path)
    copy.execute("PRAGMA query_only = ON")
    return copy


def _format_of(connection: sqlite3.Connection, path: Path) -> int:
    """0 for a blank database. One that is neither blank nor ours is an error."""
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or version or tables):
        return 0
    if application != _APPLICATION_ID:
        raise StorageError(f"{path} is not a tilegame database; it has been left as it is")
    check_format(version, FORMAT, str(path))
    return int(version)


def _check_structure(connection: sqlite3.Connection) -> None:
    """A bad value spoils one game only, so it is no reason to refuse the file."""
    connection.execute("PRAGMA ignore_check_constraints = ON")
    for (finding,) in connection.execute("PRAGMA quick_check"):
        if finding != "ok" and " value in " not in finding:
            raise sqlite3.DatabaseError("it fails SQLite's check")
