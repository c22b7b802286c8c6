import io
import json
import random
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from ai.core.weights import Weights, load_weights, shipped_model
from tests import referee
from tests.helpers import played, random_rows
from tilegame.cli.commands import evaluate
from tilegame.modes.session import Session
from tilegame.storage.games import SavedGames

CHECKERED = ["#." * 5, ".#" * 5] * 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "needs a terminal"),
        ("--seed 1", "needs a terminal"),
        ("watch --agent random", "needs a terminal"),
        ("solve", "needs a terminal"),
        ("dance", "dance"),
        ("play --seed -1", "--seed"),
        ("play --seed 99999999999999999999", "--seed"),
        ("play --deal easy", "easy"),
        ("play --vs nobody", "no agent called 'nobody'"),
        ("play --vs random --rounds 0", "--rounds"),
        ("play --endless", "add --vs"),
        ("play --daily --seed 1", "--daily"),
        ("eval", "--agent"),
        ("eval --agent random --games 0", "--games"),
        ("eval --agent random --games nan", "--games"),
        ("eval --agent random --games inf", "--games"),
        ("eval --agent random --games 1.5", "--games must be a whole number"),
        ("train --hidden 8 8.5", "--hidden must be a whole number"),
        ("eval --agent random --games 1 --rounds 1", "--rounds goes without"),
        ("eval --agent random --threads 0", "--threads"),
        ("eval --agent random --model shipped", "each --model needs"),
        ("eval --agent random --policy greedy", "for --agent bandit"),
        ("eval --agent bandit --arms bandit,random", "its own arms"),
        ("eval --agent dqn --model [b]é", "[b]é: No such file"),
        ("eval --agent absent:Agent", "No module named 'absent'"),
        ("train --minutes nan", "--minutes"),
        ("train --minutes 1 --steps 1", "not both"),
        ("train --gamma 1.5", "--gamma"),
        ("train --hidden 0 8", "--hidden"),
        ("train --buffer 10", "--buffer"),
        ("train --agent planner --gamma 0.1", "--gamma is for --agent dqn"),
        ("train --resume nowhere", "No such file"),
        ("bandit --arms 0.5", "number of --arms"),
        ("bandit --arms 0.5,nan", "not 'nan'"),
        ("bandit --runs 99999999999", "--runs"),
        ("bandit --epsilon -1", "--epsilon"),
        ("bandit --image plot.txt", "must end in"),
        ("replay missing.json", "No such file"),
        ("replay .", "cannot read"),
        ("replay --json", "no saved game yet"),
        ("stats --export 99999999999999999999", "no saved game"),
        ("stats --export -99999999999999999999", "no saved game"),
        ("solve board.txt", "one to three pieces"),
        ("solve board.txt dot dot dot dot", "one to three pieces"),
        ("study --seeds 0", "--seeds"),
    ],
)
def test_bad_input_gets_one_plain_message(cli, home, arguments, cause):
    ran = cli(*arguments.split())
    assert ran.status != 0 and ran.out == "" and cause in ran.err
    assert ran.err.startswith("tilegame: ") and ran.err.count("\n") == 1
    assert not (home / "runs").exists()


def test_version_and_completion(cli):
    assert cli("--version").out.startswith("tilegame 0.")
    assert "--endless" in cli("completion", "bash").out


def test_eval_reports_and_records(cli, tmp_path):
    arguments = "eval", "--agent", "random", "--agent", "Greedy", "--games", 4, "--seed", 3
    results = cli(*arguments, "--json", "--record", "games").json
    for result in results:
        paths = sorted(tmp_path.glob(f"games/{result['agent']}-*.json"))
        replays = [cli("replay", path, "--json").json for path in paths]
        assert sum(replay["score"] for replay in replays) == result["points"] == 4 * result["mean"]
        assert sum(replay["moves"] for replay in replays) == result["moves"]
        assert result["ci95"][0] < result["mean"] < result["ci95"][1] and result["games"] == 4
    assert "already holds" in cli(*arguments, "--record", "games").err
    table = cli(*arguments, "--heatmap").out
    assert f"{results[0]['mean']:.1f}" in table and "on the sides" in table


def test_an_agent_that_never_loses_gets_a_lower_bound(cli):
    [result] = cli("eval", "--agent", "planner", "--rounds", 500, "--json").json
    assert (result["games"], result["rounds"], result["mean"]) == (0, 500, None)
    assert result["ci95"] == [pytest.approx(result["points"] / 3.689, rel=1e-3), None]
    assert "lower bound" in cli("eval", "--agent", "planner", "--games", 2, "--max-rounds", 50).out


def test_the_heat_map_shows_where_pieces_go(cli):
    [result] = cli("eval", "--agent", "first-fit", "--heatmap", "--json").json
    shares = np.array(result["heatmap"])
    assert shares.sum() == pytest.approx(1) and shares[0].sum() > 3 * shares[9].sum()


@pytest.mark.parametrize(
    ("body", "report"),
    [
        ("return 1 / 0", "line 4): ZeroDivisionError"),
        ("return 0, 0, 10", "illegal move in round 1"),
        ("return 'left'", "returned 'left'"),
        ("raise SystemExit", "SystemExit"),
        ("return position.legal_moves()[0]", None),
    ],
)
def test_a_users_agent_is_guarded(cli, tmp_path, monkeypatch, body, report):
    monkeypatch.delitem(sys.modules, "mine", raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    source = f"class Mine:\n  def choose(self, position):\n    print('hm')\n    {body}"
    (tmp_path / "mine.py").write_text(source)
    ran = cli("eval", "--agent", "mine:Mine", "--agent", "first-fit", "--games", 3, "--json")
    if report:
        assert ran.status == 1 and report in ran.err
    else:
        assert ran.json[0]["points"] == ran.json[1]["points"]


def changed_model(change):
    def write(path):
        model = load_weights(shipped_model("dqn"), "dqn model")
        Weights(model.kind, model.arrays | change, model.metadata).save(path)

    return write


def future_model(path):
    header = json.dumps({"format": 2, "kind": "dqn model", "facts": {}})
    safetensors.numpy.save_file({"a": np.zeros(1)}, path, {"tilegame": header})


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_bytes(shipped_model("dqn").read_bytes()[:9_999]), "cut short"),
        (lambda path: path.write_bytes(shipped_model("planner").read_bytes()), "'planner model'"),
        (lambda path: safetensors.numpy.save_file({"a": np.zeros(1)}, path), "not a tilegame"),
        (changed_model({"last.bias": np.zeros(299, np.float32)}), "wrong shape: 'last.bias'"),
        (changed_model({"last.bias": np.full(300, np.nan, np.float32)}), "not finite"),
        (future_model, "newer release"),
    ],
)
def test_a_bad_model_is_refused_by_name(cli, write, cause):
    write(Path("my [model].safetensors"))
    ran = cli("eval", "--agent", "dqn", "--model", "my [model].safetensors")
    assert ran.status == 1 and cause in ran.err and "my [model].safetensors" in ran.err


def test_solve_gives_moves_that_the_referee_accepts(cli, monkeypatch):
    rows = random_rows(random.Random(2), 0.2)
    Path("board.txt").write_text("\n".join(rows))
    answer, grid = (
        cli("solve", "board.txt", "H3", "dot", "v2", "--json").json,
        referee.grid_of(rows),
    )
    assert answer["complete"] and sorted(move[0] for move in answer["moves"]) == ["dot", "h3", "v2"]
    assert sum(referee.place(grid, *move) for move in answer["moves"]) == answer["points"]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\r\n".join(rows).encode())))
    assert cli("solve", "-", "h3,dot,v2", "--json").json == answer
    assert cli("solve", "board.txt", "h3", "dot", "v2").out.count("after") == 3


def test_solve_says_when_a_hand_cannot_be_placed(cli):
    Path("board.txt").write_text("\n".join(CHECKERED))
    answer = cli("solve", "board.txt", "square3", "dot", "--json").json
    assert not answer["complete"] and len(answer["moves"]) == 1
    assert "cannot be placed in full" in cli("solve", "board.txt", "h2").out


def test_solve_shows_the_pieces_in_help_and_for_a_wrong_name(cli):
    for shown in (cli("solve", "--help").out, cli("solve", "board.txt", "t4").err):
        assert all(name in shown for name in referee.NAMES) and "██████████" in shown


def test_stats_lists_and_exports_and_replay_opens_the_last_game(cli):
    assert "No games yet" in cli("stats").out
    games, game = SavedGames(), played("greedy", 1)
    games.save(Session(played("random", 1))), games.save(Session(game)), games.close()
    assert str(game.position.score) in cli("stats").out.replace(",", "")
    assert cli("stats", "--json").json["bests"][0]["best"] == game.position.score
    last = cli("replay", "--json").json
    assert referee.replay(cli("stats", "--export", 2).json) == (last["score"], last["board"], True)


def test_the_testbed_writes_a_table_a_csv_and_an_image(cli):
    arguments = "bandit", "--arms", "0.1;0.9", "--steps", 50, "--runs", 20
    results = cli(*arguments, "--json", "--csv", "out.csv", "--image", "out.png").json
    assert [row["policy"] for row in results] == ["greedy", "epsilon-greedy", "optimistic", "ucb1"]
    last_line = Path("out.csv").read_text().splitlines()[-1].split(",")
    assert last_line[:2] == ["ucb1", "50"] and float(last_line[2]) == pytest.approx(
        results[3]["regret"]
    )
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")
    assert f"{results[3]['regret']:.1f}" in cli(*arguments).out


@pytest.mark.parametrize("rounds_played", [0, 1])
def test_ctrl_c_in_eval_reports_only_what_was_played(cli, monkeypatch, rounds_played):
    @contextmanager
    def bar_that_interrupts(total, unit):
        def report(name, done):
            if done >= rounds_played:
                raise KeyboardInterrupt

        yield report

    monkeypatch.setattr(evaluate, "progress_bar", bar_that_interrupts)
    ran = cli("eval", "--agent", "greedy", "--rounds", 10**10, "--json")
    assert ran.status == 130 and "Interrupted" in ran.err
    assert 0 < json.loads(ran.out)[0]["rounds"] < 10**10 if rounds_played else not ran.out
