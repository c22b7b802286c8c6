import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import referee
from tests.helpers import CHECKERED, hand, position, random_rows
from tilegame.engine.deal import Dealer
from tilegame.engine.duel import Duel
from tilegame.errors import IllegalMoveError
from tilegame.modes.duel import DuelSession
from tilegame.modes.versus import Opponent


def duel_of(rows, *hands):
    dealer = Dealer("classic", None, [hand(*names) for names in hands], len(hands))
    return Duel(dealer, (), position(rows))


@settings(max_examples=150)
@given(st.integers(0, 2**32), st.sampled_from([0, 0.5, 0.75, 0.9]))
def test_the_rules_are_the_referees(seed, fill):
    rng = random.Random(seed)
    rows = random_rows(rng, fill)
    hands = [rng.choices(referee.NAMES, k=3) for _ in range(5)]
    *turns, (scores, end) = referee.duel(hands, rng.choice, referee.grid_of(rows))
    duel = duel_of(rows, *hands)
    for number, player, move in turns:
        assert (duel.position.round, duel.state.player) == (number, player)
        duel.play(move)
    assert duel.finished and (list(duel.state.scores), duel.position.rows) == (scores, end)


def test_a_clear_lets_a_player_who_passed_back_in():
    duel = duel_of(["..########", *CHECKERED[1:]], ["dot", "h5", "dot"])
    for player, move in [(0, (0, 9, 0)), (1, (0, 0, 0)), (0, (2, 9, 2)), (1, (2, 0, 1))]:
        assert duel.state.player == player
        duel.play(move)
    assert duel.state.player == 0 and duel.state.scores == (2, 12)


def test_a_player_who_is_stuck_passes():
    duel = duel_of(["..##.#.#.#", "##" + CHECKERED[1][2:], *CHECKERED[2:]], ["h2", "dot", "h5"])
    duel.play((1, 9, 0))
    duel.play((0, 0, 0))
    assert duel.state.player == 1 and duel.position.opponent_pieces[0]


def test_a_round_with_no_moves_is_skipped_and_level_scores_tie():
    big = ["square3"] * 3
    duel = duel_of(CHECKERED, big, ["dot", "h5", "h5"], big)
    assert (duel.position.round, duel.state.player) == (2, 1)
    duel.play((0, 0, 1)), duel.play((0, 0, 3))
    session = DuelSession(duel.dealer, Opponent("human"))
    session.game = duel
    assert session.outcome == "tie"
    with pytest.raises(IllegalMoveError, match="over"):
        duel.play(0)
