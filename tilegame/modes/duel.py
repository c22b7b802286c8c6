"""A duel against an agent or another person. Its rules are in `engine.duel`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from tilegame.engine.deal import Deal, Dealer
from tilegame.engine.duel import DEFAULT_ROUNDS, Duel
from tilegame.engine.game import EMPTY_START
from tilegame.engine.position import Position
from tilegame.modes.session import Outcome, Session, Settings, outcome_of
from tilegame.modes.solo import new_dealer
from tilegame.modes.versus import HUMAN, Opponent, Versus


class DuelSession(Versus):
    """The person is the first player."""

    kind = "duel"
    game: Duel

    def __init__(
        self,
        dealer: Dealer,
        against: Opponent,
        assisted: bool = False,
        start: Position = EMPTY_START,
    ) -> None:
        super().__init__(against, assisted)
        self.game = Duel(dealer, (), start)

    @classmethod
    def restore(
        cls, settings: Settings, dealer: Dealer, start: Position, actions: Sequence[Sequence[int]]
    ) -> Self:
        dealer = replace(dealer, last_round=int(settings["rounds"]))
        duel = cls(dealer, cls.opponent_in(settings), not settings["rated"], start)
        for action in actions[0]:
            duel.game.play(action)
        return duel

    @property
    def two_people(self) -> bool:
        return self.against.name == HUMAN

    @property
    def ranking(self) -> str:
        length = "" if self.rounds == DEFAULT_ROUNDS else f"{self.rounds}-round "
        return f"{length}{'two-player ' * self.two_people}duel"

    @property
    def title(self) -> str:
        return "Duel for two" if self.two_people else super().title

    @property
    def current_player(self) -> int | None:
        return self.game.state.player

    @property
    def scores(self) -> tuple[int, ...]:
        return self.game.state.scores

    @property
    def outcome(self) -> Outcome | None:
        return outcome_of(*self.game.state.scores) if self.game.over else None

    def position(self, player: int) -> Position:
        return self.game.state.seen_by(player)

    def clears(self) -> list[int]:
        return [turn.step.lines for turn in self.game.turns if turn.player == 0]

    def again(self, deal: Deal) -> Session:
        return DuelSession(new_dealer(deal, None, self.rounds), self.against)
