"""Files that release 0.2 has written. They are never remade: each must open for ever."""

import re
import shutil
from contextlib import closing

import pytest

from tests.helpers import FIXTURES
from tilegame.storage import puzzles, solver, stats
from tilegame.storage.games import SavedGames

SCORES = [(178, 98), (13,), (19,), (11, 11)]


@pytest.fixture(autouse=True)
def format_2(home):
    shutil.copytree(FIXTURES / "format-2", home)


def test_saved_games_puzzles_and_the_solvers_board():
    with closing(SavedGames()) as games:
        duel, timed, _, match = saved = [games.load(number) for number in (1, 2, 3, 4)]
        assert [session.scores for session in saved] == SCORES
        assert duel.outcome == "win" and stats.rating(games, "duel").games == 1
        assert timed.settings == {"fair": True, "seconds_left": 150}
        assert match.against == ("dqn", "mine")
        progress = puzzles.load_progress(games)
        assert [entry.number for entry in progress.entries if entry.is_done] == [3]
        [blunder] = progress.own_waiting
        assert blunder.start == solver.solver_board(games) and blunder.start.rows[0] == "#########."


def test_records(cli, home):
    assert cli("replay", home / "duel.json", "--json").json["scores"] == list(SCORES[0])
    assert cli("replay", home / "start.json", "--json").json["score"] == SCORES[2][0]


def test_models_and_the_list_of_runs(cli, home):
    [result] = cli("eval", "--agent", "dqn", "--games", 3, "--json").json
    assert (result["source"], result["points"]) == ("your run dqv", 312)
    duel = "--mode", "duel", "--agent", "level6", "--agent", "random", "--games", 2, "--json"
    assert cli("eval", *duel, "--model", home / "duel.safetensors").json[0]["wins"] == 2
    coach = "--review", "--json", "--model", home / "coach.safetensors"
    assert len(cli("replay", home / "start.json", *coach).json["review"]) == 4


@pytest.mark.needs_torch
@pytest.mark.parametrize("method", ["dqv", "textbook"])
def test_an_unfinished_run(cli, method, short_final_test):
    ran = cli("train", "--resume", method)
    assert ran.out.split("  step ")[1].startswith("4 ") and "Trained for 6 steps" in ran.out


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("runs/dqv/settings.json", ["train", "--resume", "dqv"]),
        pytest.param(
            "runs/dqv/checkpoint.safetensors",
            ["train", "--resume", "dqv"],
            marks=pytest.mark.needs_torch,
        ),
        ("runs/dqv/settings.json", ["runs", "compare", "dqv"]),
        ("duel.json", ["replay", "{}", "--json"]),
        ("duel.safetensors", ["duel", "--vs", "level8", "--model", "{}"]),
        ("coach.safetensors", ["replay", "--game", "3", "--review", "--json", "--model", "{}"]),
    ],
)
def test_a_file_that_is_empty_cut_newer_or_missing_is_named(cli, home, name, command):
    path = home / name
    whole = path.read_bytes()
    command = [word.format(path) for word in command]
    newer = re.sub(rb'(format\\?": )[12]', rb"\g<1>9", whole, count=1)
    for content, cause in ((b"", "empty"), (whole[:60], "cut short"), (newer, "newer release")):
        path.write_bytes(content)
        ran = cli(*command)
        assert ran.status == 1 and cause in ran.err and path.name in ran.err
        assert path.read_bytes() == content
    path.unlink()
    assert "No such file" in cli(*command).err
