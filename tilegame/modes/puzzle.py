"""A puzzle: one board and one hand, to be placed in full. Only the result is saved."""

from tilegame.engine.deal import Dealer
from tilegame.engine.game import Game
from tilegame.engine.position import Move, Position
from tilegame.engine.rules import can_place_all
from tilegame.modes.session import Outcome
from tilegame.modes.solo import Solo

LAST_NUMBER = 1_000_000


class Puzzle(Solo):
    kind = "puzzle"

    def __init__(self, start: Position, number: int | None = None) -> None:
        """One without a number comes from a game of the player's own."""
        super().__init__(Game(Dealer("classic", None), (), start._replace(score=0, round=1)))
        self.number = number

    @property
    def title(self) -> str:
        return f"Puzzle {self.number:,}" if self.number else "Puzzle from your own game"

    @property
    def outcome(self) -> Outcome | None:
        board, hand, *_ = self.game.position
        return "win" if not hand else None if can_place_all(board, hand) else "loss"


def solution(position: Position) -> list[Move]:
    """Moves that place the rest of the hand, or none if that cannot be done."""
    for move in position.legal_moves():
        after = position.after(move)
        if can_place_all(after.board, after.hand):
            return [move, *solution(after)]
    return []
