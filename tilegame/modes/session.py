"""The interface that every mode has: whose turn it is, the scores, the outcome, and `play`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, ClassVar, Literal, Self

from tilegame.engine.deal import Deal, Dealer
from tilegame.engine.duel import Duel
from tilegame.engine.game import Game, Step
from tilegame.engine.position import Move, Position
from tilegame.errors import TilegameError

Outcome = Literal["over", "win", "loss", "tie"]
"""For the player at the terminal. A game with no opponent is just over."""

Settings = dict[str, Any]
"""What a mode needs besides its dealer and its moves, as JSON can hold it."""

PackedMoves = tuple[bytes, bytes]
"""Those on the person's board, and on the opponent's."""


@dataclass
class Stored:
    """A session's place among the saved games."""

    id: int | None = None
    moves: PackedMoves = (b"", b"")
    """As this window last saved or loaded them. Any others are another window's."""
    is_copy: bool = False
    """It was split off from a game that went another way, so its result counts for nothing."""


class Session:
    """One game in one mode. To add a mode, subclass this and list it in `registry`."""

    kind: ClassVar[str]
    game: Game | Duel
    """The board of the person at the terminal, who is player 0."""
    other_board: Game | None = None
    """The opponent's, where each side has its own."""
    has_clock: ClassVar[bool] = False
    """Until it is over, its board is shown only while the clock runs."""

    def __init__(self, assisted: bool = False) -> None:
        self.assisted = assisted
        """Played with undo, hints or hands known beforehand, and so ranked apart."""
        self.started = datetime.now(UTC)
        self.stored = Stored()
        self.accuracy: float | None = None
        """From 0 to 100, once the coach has reviewed it."""

    @classmethod
    def restore(
        cls, settings: Settings, dealer: Dealer, start: Position, actions: Sequence[Sequence[int]]
    ) -> Self:
        """The session that has these `settings` and `actions`."""
        raise NotImplementedError

    @property
    def settings(self) -> Settings:
        return {}

    @property
    def actions(self) -> list[list[int]]:
        """The moves made on each board."""
        return [self.game.actions]

    @property
    def ranking(self) -> str:
        """The name of the games whose scores are ranked with this one's."""
        return self.kind

    @property
    def title(self) -> str:
        return self.ranking.capitalize()

    @property
    def opponent(self) -> str | None:
        return None

    @property
    def current_player(self) -> int | None:
        """Whose turn it is, or None once it is over."""
        raise NotImplementedError

    @property
    def scores(self) -> tuple[int, ...]:
        """The person's first."""
        raise NotImplementedError

    @property
    def outcome(self) -> Outcome | None:
        raise NotImplementedError

    @property
    def hides_future(self) -> bool:
        """Whether its seed would show an unassisted player the hands to come."""
        return not (self.outcome or self.assisted)

    def check_can_be_shown(self) -> None:
        """Anywhere but on its own screen, where its clock runs."""
        if self.has_clock and not self.outcome:
            raise TilegameError("a timed game can be reviewed once it is over")

    def position(self, player: int) -> Position:
        raise NotImplementedError

    def may_move(self, player: int) -> bool:
        return self.current_player == player

    def play(self, move: Move, player: int | None = None) -> Step:
        """A move by the current player, or by another who `may_move`."""
        return self.game.play(move)

    def clears(self) -> list[int]:
        """How many lines each of the person's moves cleared."""
        return [step.lines for step in self.game.steps()]

    def again(self, deal: Deal) -> "Session":
        """A new game like this one."""
        raise NotImplementedError


def outcome_of(own: int, other: int) -> Outcome:
    return "win" if own > other else "loss" if own < other else "tie"
