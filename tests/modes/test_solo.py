import time
from datetime import UTC, date, datetime

import pytest

from tests import referee
from tests.helpers import position
from tilegame.modes import daily
from tilegame.modes.daily import streak
from tilegame.modes.puzzle import Puzzle, solution
from tilegame.modes.solo import Solo
from tilegame.modes.timed import Timed


@pytest.mark.parametrize("seed", range(4))
def test_a_fair_hand_can_always_be_placed(seed):
    fair = Solo.new("classic", seed, fair=True)
    redrawn = 0
    for number in range(1, 30):
        now = fair.position()
        assert referee.can_place_all(referee.grid_of(now.rows), list(map(str, now.pieces)))
        redrawn += now.hand != Solo.new("classic", seed).game.dealer.hand(number)
        for move in solution(now):
            fair.play(move)
    assert redrawn and not fair.outcome


def test_lines_add_time_and_an_undo_takes_it_back():
    timed = Timed.new("classic", start=position(["#########."], "dot", "dot"))
    timed.tick(100)
    timed.play((0, 0, 9))
    assert timed.seconds_left == 83
    timed.undo()
    assert timed.seconds_left == 80
    timed.tick(81)
    assert (timed.outcome, timed.current_player) == ("over", None)


@pytest.mark.parametrize(("days", "length"), [([], 0), ([8, 9], 2), ([7, 9, 10], 2), ([7, 8], 0)])
def test_a_streak_lasts_until_a_whole_day_is_missed(days, length):
    assert streak({date(2027, 1, day) for day in days}, date(2027, 1, 10)) == length


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="needs Linux or macOS")
def test_the_daily_game_turns_over_at_the_players_midnight(monkeypatch):
    class Evening(datetime):
        @classmethod
        def now(cls, zone=None):
            moment = datetime(2027, 1, 3, 1, tzinfo=UTC).astimezone(zone)
            return moment if zone else moment.replace(tzinfo=None)

    with monkeypatch.context() as patch:
        patch.setenv("TZ", "PST8")
        patch.setattr(daily, "datetime", Evening)
        time.tzset()
        found = daily.today(), daily.next_game_in()
    time.tzset()
    assert found == (date(2027, 1, 2), "7 h 0 min")


def test_a_puzzle_knows_at_once_that_it_can_no_longer_be_solved():
    puzzle = Puzzle(
        position([".#########", *[".#" * 5, "#." * 5] * 4, ".#" * 5], "dot", "h5", "dot")
    )
    puzzle.play((0, 1, 0))
    assert puzzle.outcome is None
    puzzle.play((2, 1, 2))
    assert puzzle.outcome == "loss"
    puzzle.undo()
    for move in solution(puzzle.position()):
        puzzle.play(move)
    assert puzzle.outcome == "win"
