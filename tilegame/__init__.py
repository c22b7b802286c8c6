"""The 1010! block puzzle: its rules as a library, and a game for the terminal."""

from tilegame.api import Game, load_record
from tilegame.engine.game import Step
from tilegame.engine.pieces import PIECES, Piece
from tilegame.engine.position import Move, Position
from tilegame.errors import IllegalMoveError, TilegameError

__all__ = [
    "PIECES",
    "Game",
    "IllegalMoveError",
    "Move",
    "Piece",
    "Position",
    "Step",
    "TilegameError",
    "load_record",
]
