"""Which hand a round gets: a pure function of the deal, the seed and the round."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import lcm
from typing import Literal

from tilegame.engine.bitboard import NO_CELLS, Bitboard
from tilegame.engine.pieces import PIECES
from tilegame.engine.rng import REDRAW, fold_in
from tilegame.engine.rules import can_place_all, pack_hand
from tilegame.jit.markers import jitable, table

Deal = Literal["classic", "uniform"]

WEIGHTS: dict[Deal, tuple[int, ...]] = {
    "classic": tuple(piece.classic_weight for piece in PIECES),
    "uniform": (1,) * len(PIECES),
}
DEALS = tuple(WEIGHTS)
"""Kernels know a deal by its index here."""

# Each deal shares the same number of tickets among the pieces, in proportion to their weights.
_TICKETS = lcm(*(sum(weights) for weights in WEIGHTS.values()))
_ticket_holder = table(
    piece.id
    for weights in WEIGHTS.values()
    for piece, weight in zip(PIECES, weights, strict=True)
    for _ in range(weight * _TICKETS // sum(weights))
)


def piece_chances(deal: Deal) -> list[float]:
    """The chance of drawing each piece, by piece id."""
    return [weight / sum(WEIGHTS[deal]) for weight in (0, *WEIGHTS[deal])]


@jitable
def deal_hand(deal: int, seed: int, round_number: int) -> int:
    """The packed hand of a round, counting from 1. Saved games rely on this never changing."""
    key, start = fold_in(seed, round_number), deal * _TICKETS
    return pack_hand(
        _ticket_holder(start + key % _TICKETS),
        _ticket_holder(start + key // _TICKETS % _TICKETS),
        _ticket_holder(start + key // _TICKETS**2 % _TICKETS),
    )


@dataclass(frozen=True)
class Dealer:
    """The source of one game's hands: those written out in a record, then the seed's."""

    deal: Deal
    seed: int | None
    written_hands: Sequence[int] = ()
    last_round: int | None = None
    fair: bool = False
    """Each hand is drawn again until it can be placed in full."""

    def hand(self, round_number: int, board: Bitboard = NO_CELLS) -> int:
        """The round's packed hand, which is empty once the game has run out of hands."""
        if round_number <= len(self.written_hands):
            return self.written_hands[round_number - 1]
        if self.seed is None or round_number > (self.last_round or round_number):
            return 0
        deal, seed = DEALS.index(self.deal), self.seed
        hand = deal_hand(deal, seed, round_number)
        while self.fair and not can_place_all(board, hand):  # three dots always can
            seed = fold_in(seed, REDRAW)
            hand = deal_hand(deal, seed, round_number)
        return hand
