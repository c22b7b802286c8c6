"""A game: positions, and the dealing that leads from one round to the next."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tilegame.engine.deal import Dealer
from tilegame.engine.position import Move, Position


class Step(NamedTuple):
    """One move of a game. `after` holds the next hand if the move ended a round."""

    before: Position
    move: Move
    after: Position

    @property
    def points(self) -> int:
        return self.after.score - self.before.score

    @property
    def ends_round(self) -> bool:
        return self.after.round != self.before.round


def initial_position(dealer: Dealer) -> Position:
    return Position(hand=dealer.hand(1))


def take_step(dealer: Dealer, position: Position, move: Move) -> Step:
    after = position.after(move)
    if not after.hand:
        after = after._replace(hand=dealer.hand(after.round + 1), round=after.round + 1)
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

    def __init__(self, dealer: Dealer, actions: Iterable[int] = ()) -> None:
        self.dealer = dealer
        self.position = initial_position(dealer)
        self.actions: list[int] = []
        self._keyframes = [self.position]
        for action in actions:
            self.play(Move.from_action(action))

    def play(self, move: Move) -> Step:
        step = take_step(self.dealer, self.position, move)
        self.position = step.after
        self.actions.append(move.action)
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

    def steps(self) -> Iterator[Step]:
        return steps_from(self.dealer, initial_position(self.dealer), self.actions)
