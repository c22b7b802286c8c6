import pytest

from tests.helpers import played
from tilegame.engine.deal import Dealer
from tilegame.engine.game import Game
from tilegame.engine.position import Move
from tilegame.modes.match import Match


def play_out(player, rival, rounds):
    scripts = played(player, 2).actions, played(rival, 2).actions
    dealer = Dealer("classic", 2, last_round=rounds)
    match = Match(Game(dealer), Game(dealer))
    while not match.result:
        rivals_turn = match.rival_may_move
        side = match.rival if rivals_turn else match.player
        side.play(Move.from_action(scripts[rivals_turn][len(side.actions)]))
        if not match.done(match.player):
            assert len(match.rival.actions) <= len(match.player.actions)
    return match


@pytest.mark.parametrize(
    ("player", "rival", "result"),
    [("heuristic", "random", "win"), ("random", "heuristic", "loss"), ("greedy", "greedy", "tie")],
)
@pytest.mark.parametrize("rounds", [20, None])
def test_the_higher_score_wins(player, rival, result, rounds):
    assert play_out(player, rival, rounds).result == result


def test_the_other_side_plays_on_to_the_last_round():
    match = play_out("random", "heuristic", 20)
    assert match.player.position.over and len(match.rival.actions) == 60


def test_an_endless_match_stops_once_the_stuck_side_is_behind():
    match = play_out("random", "heuristic", None)
    assert match.player.position.over
    assert len(match.rival.actions) < len(played("heuristic", 2).actions)
