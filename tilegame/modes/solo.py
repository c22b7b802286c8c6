"""A game alone, until no piece fits. With `fair` hands, a loss can always be avoided."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, Self

from tilegame.engine.deal import Deal, Dealer
from tilegame.engine.game import EMPTY_START, Game
from tilegame.engine.position import Position
from tilegame.engine.rng import fresh_seed
from tilegame.modes.session import GameRequest, Offer, Outcome, Session, Settings, given


def new_dealer(deal: Deal, seed: int | None, last_round: int | None = None) -> Dealer:
    return Dealer(deal, fresh_seed() if seed is None else seed, last_round=last_round)


def with_more_hands(dealer: Dealer) -> Dealer:
    """Fresh hands follow a record's own."""
    return dealer if dealer.seed is not None else replace(dealer, seed=fresh_seed())


class Solo(Session):
    kind = "solo"
    rules = "Fill a row or column to clear it."
    screen = "solo"
    summary: ClassVar[str] = "play until nothing fits"
    key: ClassVar[str | None] = None
    """On the home screen."""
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
    def request(
        cls,
        deal: Deal | None = None,
        seed: int | None = None,
        new: bool = False,
        fair: bool = False,
    ) -> GameRequest:
        wanted = given(kind=cls.kind, deal=deal, seed=seed)
        wanted["fair"] = True if fair else None  # a classic game has no such setting
        return GameRequest(lambda usual: cls.new(deal or usual, seed, fair), wanted, new)

    @classmethod
    def offers(cls) -> list[Offer]:
        new_game = cls.request(new=True)
        if cls is not Solo:
            return [Offer(cls.kind.capitalize(), cls.summary, cls.key, new_game, cls.kind)]
        fair_game = cls.request(new=True, fair=True)
        return [
            Offer("Classic", cls.summary, "n", new_game, cls.kind),
            Offer("Fair", "every hand can be placed", "f", fair_game, "fair"),
        ]

    @classmethod
    def restore(
        cls, settings: Settings, dealer: Dealer, start: Position, actions: Sequence[Sequence[int]]
    ) -> Self:
        return cls(Game(replace(dealer, fair=bool(settings.get("fair"))), actions[0], start))

    def again(self, deal: Deal) -> Session:
        return self.new(deal, fair=self.game.dealer.fair)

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

    @property
    def ending(self) -> str:
        return "Game over: no piece fits."

    def position(self, player: int = 0) -> Position:
        return self.game.position

    def retry_from(self, moves: int) -> Session:
        return retry_from(self.game, moves)


def retry_from(game: Game, moves: int) -> Solo:
    dealer = replace(with_more_hands(game.dealer), last_round=None)
    return Solo(Game(dealer, game.actions[:moves], game.start), assisted=True)


LAST_GAME = GameRequest(Solo.new)
"""The unfinished game of any mode that was played last, or else a new classic one."""
