"""A game: positions, and the dealing that leads from one round to the next."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tilegame.engine.deal import Dealer
from tilegame.engine.position import AnyMove, Move, Position, as_move

EMPTY_START = Position()


class Step(NamedTuple):
    """One move, as its player saw it. `after` holds the next hand if the move ended a round."""

    before: Position
    move: Move
    after: Position

    @property
    def points(self) -> int:
        return self.after.score - self.before.score

    @property
    def lines(self) -> int:
        return self.before.lines_cleared_by(self.move)[1]

    @property
    def ends_round(self) -> bool:
        return self.after.round != self.before.round


def dealt(dealer: Dealer, position: Position = EMPTY_START) -> Position:
    """The position with its round's hand, if it has none yet."""
    if position.hand:
        return position
    return position._replace(hand=dealer.hand(position.round, position.board))


def take_step(dealer: Dealer, position: Position, move: Move) -> Step:
    after = position.after(move)
    if not after.hand:
        after = dealt(dealer, after._replace(round=after.round + 1))
    return Step(position, move, after)


def steps_from(dealer: Dealer, position: Position, actions: Iterable[int]) -> Iterator[Step]:
    for action in actions:
        step = take_step(dealer, position, Move.from_action(action))
        position = step.after
        yield step


class Game:
    """A game with its history, which can be played on, taken back or looked at after any move."""

    # Only every so-many-th position is kept, so that a million moves take a few megabytes.
    _KEYFRAME_EVERY = 64

    def __init__(
        self, dealer: Dealer, actions: Iterable[int] = (), start: Position = EMPTY_START
    ) -> None:
        self.dealer = dealer
        self.start = start
        self.position = dealt(dealer, start)
        self.actions: list[int] = []
        self._keyframes = [self.position]
        for action in actions:
            self.play(Move.from_action(action))

    @property
    def over(self) -> bool:
        """No piece fits, or the hands have run out."""
        return not self.position.hand or self.position.over

    @property
    def finished(self) -> bool:
        """No piece fits. A record may run out of hands without that."""
        return self.position.over

    def play(self, move: AnyMove) -> Step:
        step = take_step(self.dealer, self.position, as_move(move))
        self.position = step.after
        self.actions.append(step.move.action)
        if len(self.actions) % self._KEYFRAME_EVERY == 0:
            self._keyframes.append(self.position)
        return step

    def undo(self) -> Move:
        """Take back the last move, and return it."""
        move = Move.from_action(self.actions.pop())
        del self._keyframes[len(self.actions) // self._KEYFRAME_EVERY + 1 :]
        self.position = self.position_after(len(self.actions))
        return move

    def position_after(self, moves: int) -> Position:
        keyframe, extra = divmod(moves, self._KEYFRAME_EVERY)
        position = self._keyframes[keyframe]
        for step in steps_from(self.dealer, position, self.actions[moves - extra : moves]):
            position = step.after
        return position

    def move_at(self, index: int) -> Move:
        return Move.from_action(self.actions[index])

    def player_of(self, index: int) -> int:
        """Who made a move. A duel answers the same questions."""
        return 0

    def round_start(self, moves: int) -> int:
        """How many moves had been played when the round of a later moment began."""
        position = self.position_after(moves)
        placed = position.pieces.count(None) if position.hand else 0
        return max(0, moves - placed)

    def steps(self) -> Iterator[Step]:
        return steps_from(self.dealer, self._keyframes[0], self.actions)
