"""A puzzle: one board and one hand, to be placed in full. Its rating follows from its number."""

from tilegame.engine.deal import Dealer
from tilegame.engine.game import Game
from tilegame.engine.position import Move, Position
from tilegame.engine.rules import can_place_all
from tilegame.modes.rating import FIRST_RATING
from tilegame.modes.session import Outcome
from tilegame.modes.solo import Solo

LAST_NUMBER = 1_000_000
HARDEST_FROM = 100
"""Up to this number, each puzzle has 5% more wrong turns for each right one than the last."""
_RATING_A_NUMBER = 8


def puzzle_rating(number: int) -> int:
    """If each try were a guess, 5% more wrong turns would be about 8 points on Elo's scale."""
    return FIRST_RATING + _RATING_A_NUMBER * (min(number, HARDEST_FROM) - 1)


class Puzzle(Solo):
    kind = "puzzle"

    def __init__(self, start: Position, number: int | None = None) -> None:
        """One without a number comes from a game of the player's own."""
        super().__init__(Game(Dealer("classic", None), (), start._replace(score=0, round=1)))
        self.number = number
        self.saw_answer = False

    @property
    def start(self) -> Position:
        return self.game.start

    @property
    def title(self) -> str:
        return f"Puzzle {self.number:,}" if self.number else "Puzzle from your own game"

    @property
    def outcome(self) -> Outcome | None:
        position = self.game.position
        if not position.hand:
            return "win"
        return None if can_place_all(position.board, position.hand) else "loss"

    def stage(self, player: int = 0) -> str:
        return {"win": "Solved", "loss": "Stuck"}.get(self.outcome or "", "")


def solution(position: Position) -> list[Move]:
    """Moves that place the rest of the hand, or none if that cannot be done."""
    for move in position.legal_moves():
        after = position.after(move)
        if can_place_all(after.board, after.hand):
            return [move, *solution(after)]
    return []
