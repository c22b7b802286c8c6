"""Files that releases have written. They are never remade: each must open for ever."""

import shutil
from contextlib import closing

import pytest

from tests.helpers import FIXTURES
from tilegame.cli.reports import training as train_session
from tilegame.storage.games import SavedGames
from tilegame.storage.settings import Settings, load_settings


@pytest.fixture(autouse=True)
def format_1(home):
    shutil.copytree(FIXTURES / "format-1", home)


def test_saved_games():
    with closing(SavedGames()) as games:
        solo, daily, match, retry = saved = [games.load(number) for number in (1, 2, 3, 4)]
    ends = [(each.game.position.score, len(each.game.actions)) for each in saved]
    assert ends == [(238, 41), (21, 7), (23, 6), (13, 4)]
    assert solo.finished and str(daily.day) == "2027-01-01"
    assert match.match.result == "tie" and retry.assisted


def test_a_record(cli, home):
    result = cli("replay", home / "record.json", "--json").json
    assert (result["score"], result["moves"], result["over"]) == (238, 41, True)


def test_settings():
    assert load_settings() == Settings(theme="light", keys={"hint": "x,f2"})


def test_a_model_and_the_list_of_runs(cli):
    [result] = cli("eval", "--agent", "dqn", "--games", 3, "--json").json
    assert (result["source"], result["points"]) == ("your run tiny", 442)


def test_an_unfinished_run(cli, home, monkeypatch):
    monkeypatch.setattr(train_session, "_TEST_GAMES", 20)
    ran = cli("train", "--resume", home / "runs" / "tiny")
    assert ran.out.split("  step ")[1].startswith("4 ") and "Trained for 6 steps" in ran.out
