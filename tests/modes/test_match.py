import pytest

from tests.helpers import played
from tilegame.engine.deal import Dealer
from tilegame.modes.match import Match
from tilegame.modes.versus import Opponent


def play_out(player, rival, rounds):
    scripts = played(player, 2).actions, played(rival, 2).actions
    dealer = Dealer("classic", 2, last_round=rounds)
    match = Match(dealer, Opponent(rival))
    while (player := match.current_player) is not None:
        match.play(scripts[player][len(match.actions[player])])
        assert match.game.over or len(match.actions[1]) <= len(match.actions[0])
    return match


@pytest.mark.parametrize(
    ("player", "rival", "result"),
    [("heuristic", "random", "win"), ("random", "heuristic", "loss"), ("greedy", "greedy", "tie")],
)
@pytest.mark.parametrize("rounds", [20, None])
def test_the_higher_score_wins(player, rival, result, rounds):
    assert play_out(player, rival, rounds).outcome == result


def test_the_other_side_plays_on_to_the_last_round():
    match = play_out("random", "heuristic", 20)
    assert match.game.position.over and len(match.other_board.actions) == 60


def test_an_endless_match_stops_once_the_stuck_side_is_behind():
    match = play_out("random", "heuristic", None)
    assert match.game.position.over
    assert len(match.other_board.actions) < len(played("heuristic", 2).actions)
