"""What is kept besides games: the puzzles solved and still to solve, and the solver's board."""

import json
from contextlib import suppress
from itertools import count

from tilegame.engine.bitboard import WORD
from tilegame.engine.position import Position, hand_of, pieces_of
from tilegame.errors import TilegameError
from tilegame.modes.puzzle import LAST_NUMBER
from tilegame.records import start_as_dict, start_from_dict
from tilegame.storage.games import SavedGames


def _text(position: Position) -> str:
    return json.dumps(start_as_dict(Position(position.board, position.hand)))


def _positions(texts: list[str]) -> list[Position]:
    positions = []
    for text in texts:
        with suppress(TilegameError, ValueError, TypeError):  # a damaged one is left out
            positions.append(start_from_dict(json.loads(text)))
    return positions


def add_blunder(games: SavedGames, position: Position) -> None:
    games.query("INSERT OR IGNORE INTO puzzles VALUES (?, NULL, 0)", _text(position))


def unsolved_blunders(games: SavedGames) -> list[Position]:
    """Oldest first."""
    sql = "SELECT position FROM puzzles WHERE number IS NULL AND NOT solved ORDER BY rowid"
    return _positions([row[0] for row in games.query(sql)])


def note_solved(games: SavedGames, position: Position, number: int | None) -> None:
    games.query("INSERT OR REPLACE INTO puzzles VALUES (?, ?, 1)", _text(position), number)


def solved_numbers(games: SavedGames) -> set[int]:
    sql = "SELECT number FROM puzzles WHERE solved AND typeof(number) = 'integer'"
    return {row[0] for row in games.query(sql)}


def solved_count(games: SavedGames) -> int:
    return int(games.query("SELECT count(*) FROM puzzles WHERE solved")[0][0])


def next_number(games: SavedGames, after: int = 0) -> int:
    """The first puzzle that is not yet solved."""
    solved = solved_numbers(games)
    return next(number for number in count(after % LAST_NUMBER + 1) if number not in solved)


def save_solver_board(games: SavedGames, position: Position) -> None:
    value = json.dumps([*position.board, position.hand])
    games.query("INSERT OR REPLACE INTO notes VALUES ('solver', ?)", value)


def solver_board(games: SavedGames) -> Position:
    """It may have a full line, since it is kept in mid-edit."""
    for (value,) in games.query("SELECT value FROM notes WHERE name = 'solver'"):
        with suppress(ValueError, TypeError, IndexError):
            top, bottom, hand = (abs(int(number)) for number in json.loads(value))
            if max(top, bottom) <= WORD and hand_of(pieces_of(hand)) == hand:
                return Position((top, bottom), hand)
    return Position()
