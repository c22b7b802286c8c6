from collections import Counter
from datetime import date

import pytest

from tilegame.engine.deal import Dealer, deal_hand
from tilegame.engine.position import pieces_of
from tilegame.engine.rng import MAX_SEED
from tilegame.jit.compiler import kernel
from tilegame.modes.daily import Daily

CLASSIC = {"dot": 2, "h2": 3, "v3": 3, "h4": 2, "v5": 2, "square2": 6, "square3": 2}
CLASSIC |= {"corner2-ne": 2, "corner3-sw": 1}


def names(dealer, round_number):
    return " ".join(map(str, pieces_of(dealer.hand(round_number))))


def test_hands_never_change():
    """Saved games and the daily game depend on it."""
    assert names(Dealer("classic", 42), 1) == "v4 dot square2"
    assert names(Dealer("uniform", MAX_SEED), 1_000_000) == "h4 square3 corner3-sw"
    assert names(Daily.of(date(2027, 1, 1)).game.dealer, 1) == "v4 v4 dot"


@pytest.mark.parametrize("deal", ["classic", "uniform"])
def test_pieces_come_as_often_as_their_weights_say(deal):
    hands = [pieces_of(Dealer(deal, 1).hand(number)) for number in range(1, 30_001)]
    counts = Counter(piece.name for hand in hands for piece in hand)
    for name, weight in CLASSIC.items():
        expected = 90_000 * (weight / 42 if deal == "classic" else 1 / 19)
        assert abs(counts[name] - expected) < 4 * expected**0.5
    chance_of_a_pair = sum((count / 90_000) ** 2 for count in counts.values())
    pairs = sum(hand[0] == hand[2] for hand in hands) / len(hands)
    assert pairs == pytest.approx(chance_of_a_pair, rel=0.1)


@kernel
def compiled_hand(deal, seed, round_number):
    return deal_hand(deal, seed, round_number)


@pytest.mark.parametrize("seed", [0, 1, 2**31, 2**62 + 12345, MAX_SEED])
def test_kernels_deal_the_same_hands_as_python(seed):
    for number in (1, 2, 999, 10**9):
        assert compiled_hand(1, seed, number) == deal_hand(1, seed, number)
