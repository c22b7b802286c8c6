"""A game alone, until no piece fits. With `fair` hands, a loss can always be avoided."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from tilegame.engine.deal import Deal, Dealer
from tilegame.engine.game import EMPTY_START, Game
from tilegame.engine.position import Move, Position
from tilegame.engine.rng import fresh_seed
from tilegame.modes.session import Outcome, Session, Settings


def new_dealer(deal: Deal, seed: int | None, last_round: int | None = None) -> Dealer:
    return Dealer(deal, fresh_seed() if seed is None else seed, last_round=last_round)


class Solo(Session):
    kind = "solo"
    game: Game

    def __init__(self, game: Game, assisted: bool = False) -> None:
        super().__init__(assisted)
        self.game = game

    @classmethod
    def new(
        cls, deal: Deal, seed: int | None = None, fair: bool = False, start: Position = EMPTY_START
    ) -> Self:
        dealer = replace(new_dealer(deal, seed), fair=fair)
        return cls(Game(dealer, (), start), assisted=seed is not None or start != EMPTY_START)

    @classmethod
    def restore(
        cls, settings: Settings, dealer: Dealer, start: Position, actions: Sequence[Sequence[int]]
    ) -> Self:
        return cls(Game(replace(dealer, fair=bool(settings.get("fair"))), actions[0], start))

    @property
    def settings(self) -> Settings:
        return {"fair": True} if self.game.dealer.fair else {}

    @property
    def ranking(self) -> str:
        if not self.game.dealer.fair:
            return self.kind
        return "fair" if self.kind == Solo.kind else f"{self.kind}, fair"

    @property
    def current_player(self) -> int | None:
        return None if self.outcome else 0

    @property
    def scores(self) -> tuple[int, ...]:
        return (self.game.position.score,)

    @property
    def outcome(self) -> Outcome | None:
        return "over" if self.game.over else None

    def position(self, player: int = 0) -> Position:
        return self.game.position

    def undo(self) -> Move:
        return self.game.undo()

    def again(self, deal: Deal) -> Session:
        return self.new(deal, fair=self.game.dealer.fair)


def retry_from(game: Game, moves: int) -> Solo:
    """The same game again from after its first moves. Fresh hands follow a record's own."""
    seed = game.dealer.seed
    dealer = replace(game.dealer, seed=fresh_seed() if seed is None else seed, last_round=None)
    return Solo(Game(dealer, game.actions[:moves], game.start), assisted=True)
