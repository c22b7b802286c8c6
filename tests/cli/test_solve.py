import io
import random
import sys
from pathlib import Path

from tests import referee
from tests.helpers import CHECKERED, random_rows, saved
from tilegame.modes.daily import Daily, today


def test_solve_gives_moves_that_the_referee_accepts(cli, monkeypatch):
    rows = random_rows(random.Random(2), 0.2)
    Path("board.txt").write_text("\n".join(rows))
    answer = cli("solve", "board.txt", "H3", "dot", "v2", "--json").json
    grid = referee.grid_of(rows)
    assert answer["complete"] and sorted(move[0] for move in answer["moves"]) == ["dot", "h3", "v2"]
    assert sum(referee.place(grid, *move) for move in answer["moves"]) == answer["points"]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\r\n".join(rows).encode())))
    assert cli("solve", "-", "1x3,#,#/#", "--json").json == answer
    assert cli("solve", "board.txt", "h3", "dot", "v2").out.count("step ") == 3


def test_solve_says_when_a_hand_cannot_be_placed(cli):
    Path("board.txt").write_text("\n".join(CHECKERED))
    answer = cli("solve", "board.txt", "square3", "dot", "--json").json
    assert not answer["complete"] and len(answer["moves"]) == 1
    assert "cannot be placed in full" in cli("solve", "board.txt", "h2").out


def test_solve_shows_the_pieces_in_help_and_for_a_wrong_name(cli):
    for shown in (cli("solve", "--help").out, cli("solve", "board.txt", "t4").err):
        assert all(name in shown for name in referee.NAMES) and "■ " * 5 in shown


def test_solving_the_hand_of_a_game_in_progress_leaves_that_game_alone(cli):
    daily = Daily.of(today())
    daily.play(daily.position().legal_moves()[0])
    start = saved(daily).position()
    Path("board.txt").write_text("\n".join(start.rows))
    assert cli("solve", "board.txt", *filter(None, start.pieces)).status == 0
    assert not cli("stats", "--json").json["history"][0]["assisted"]
