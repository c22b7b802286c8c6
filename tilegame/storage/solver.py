"""The board in the solver's editor, which is kept between visits."""

import json
from contextlib import suppress

from tilegame.engine.bitboard import WORD
from tilegame.engine.position import Position, hand_of, pieces_of
from tilegame.storage.games import SavedGames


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
