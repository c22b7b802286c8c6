"""Which hand a round gets: a pure function of the deal, the seed and the round."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Literal

from tilegame.engine.bitboard import NO_CELLS, Bitboard
from tilegame.engine.pieces import PIECE_IDS, PIECES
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

_TICKETS = 798
"""A piece is drawn by one of these. Any other number would change the hands of every seed."""


def _ticket_holders(deal: Deal) -> list[int]:
    """Each ticket's piece. The pieces share them by weight, as nearly as whole tickets allow."""
    weights = WEIGHTS[deal]
    holders: list[int] = []
    for piece, weight_so_far in zip(PIECES, accumulate(weights), strict=True):
        tickets_so_far = weight_so_far * _TICKETS // sum(weights)
        holders += [piece.id] * (tickets_so_far - len(holders))
    return holders


_ticket_holder = table(piece for deal in DEALS for piece in _ticket_holders(deal))


@cache
def piece_chances(deal: Deal) -> tuple[float, ...]:
    """The chance of drawing each piece, by piece id."""
    holders = _ticket_holders(deal)
    return tuple(holders.count(piece) / _TICKETS for piece in range(PIECE_IDS))


@jitable
def deal_hand(deal: int, seed: int, round_number: int) -> int:
    """The packed hand of a round, counting from 1. Saved games rely on this never changing."""
    key = fold_in(seed, round_number)
    start = deal * _TICKETS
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
        is_past_the_end = self.last_round is not None and round_number > self.last_round
        if self.seed is None or is_past_the_end:
            return 0
        deal = DEALS.index(self.deal)
        seed = self.seed
        hand = deal_hand(deal, seed, round_number)
        while self.fair and not can_place_all(board, hand):  # three dots always can
            seed = fold_in(seed, REDRAW)
            hand = deal_hand(deal, seed, round_number)
        return hand
