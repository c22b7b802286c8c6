"""Keeps the coach from giving away the hand that an unassisted game is still holding."""

from contextlib import suppress

from tilegame.engine.duel import Duel
from tilegame.engine.game import Game
from tilegame.engine.position import Position
from tilegame.storage.database import StorageError
from tilegame.storage.games import SavedGames


def holders(games: SavedGames, position: Position) -> list[int]:
    """A file that is missing or cannot be read holds no game that could go on unassisted."""
    with suppress(StorageError, OSError):
        if games.path.exists():
            return games.holding(position)
    return []


def moves_safe_to_judge(games: SavedGames, game: Game | Duel) -> int:
    moves = len(game.actions)
    if isinstance(game, Duel):
        return moves  # each move changes the board, so an old verdict tells nothing of the next
    start = game.round_start(moves)
    return start if holders(games, game.position_after(start)) else moves
