import json
from itertools import permutations
from pathlib import Path

import pytest

import ai
from ai.evaluation.result import EvalResult
from ai.evaluation.seeds import Sample, gap_between
from ai.levels import RATINGS
from ai.tournament.ratings import fit_ratings
from tilegame.modes.rating import Standing, expected_score

MODES = pytest.mark.parametrize("mode", ["match", "duel"])
FIRST_FIT = "class A:\n  def choose(self, position):\n    {}\n    return position.legal_moves()[0]"


def write(path, source):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(source)


def tournament(cli, mode, *agents, options=()):
    named = [word for agent in agents for word in ("--agent", agent)]
    ran = cli("eval", "--mode", mode, *named, "--games", 4, "--rounds", 3, "--json", *options)
    return ran, json.loads(ran.out)


def test_fitted_ratings_predict_the_results_and_need_a_link_to_a_known_one():
    table = {("a", "b"): Standing(250, 0, 750), ("c", "d"): Standing(1, 0, 1)}
    table |= {(other, one): standing.reversed for (one, other), standing in table.items()}
    ratings = fit_ratings(table, {"a": 1_000})
    assert expected_score(ratings["b"].value, 1_000) == pytest.approx(0.75, abs=0.002)
    assert ratings.keys() == {"b"} and ratings["b"].margin == 25


@MODES
def test_no_result_depends_on_the_order_of_the_agents(mode):
    found = []
    for order in list(permutations(["greedy", "random", "first-fit"]))[::2]:
        results = ai.compare(order, 5, mode=mode)
        found.append({r.label: (r["rating"], r["against"], r["against_levels"]) for r in results})
    assert found[0] == found[1] == found[2] and len(found[0]["greedy"][2]) == 2


@MODES
def test_ratings_are_on_the_published_scale(mode):
    weak, level = ai.compare(["random", "level3"], 20, mode=mode)
    assert weak["rating"] < level["rating"] == RATINGS[mode]["level3"]
    low, high = ai.evaluate("level3", 150, mode=mode)["rating_ci95"]
    assert low - 20 < RATINGS[mode]["level3"] < high + 20 and high - low < 120


@MODES
def test_an_agent_that_raises_loses_that_game_and_one_that_does_not_load_is_left_out(cli, mode):
    write("quits/agent.py", FIRST_FIT.format("assert position.round < 3"))
    write("typo/agent.py", "class A(:")
    ran, (quits, typo, level) = tournament(cli, mode, "quits/agent:A", "typo/agent:A", "level1")
    assert (quits["losses"], quits["forfeits"], level["wins"], level["forfeits"]) == (4, 4, 4, 0)
    assert "line 3): AssertionError" in quits["error"] and level["error"] is None
    assert "SyntaxError" in typo["error"] and (typo["games"], typo["rating"]) == (0, None)
    assert ran.status == 1 and "SyntaxError" in ran.err


@MODES
def test_an_agent_that_hangs_or_dies_forfeits_and_starts_afresh(cli, mode):
    once = "if not os.path.exists('{0}'): open('{0}', 'w').close(); {1}"
    write(
        "hangs.py", "import os, time\n" + FIRST_FIT.format(once.format("hung", "time.sleep(999)"))
    )
    write("dies.py", "import os\n" + FIRST_FIT.format(once.format("died", "print(1); os._exit(3)")))
    agents = "hangs:A", "dies:A", "level1"
    ran, (hangs, dies, level) = tournament(cli, mode, *agents, options=("--move-time", 2))
    assert (hangs["forfeits"], dies["forfeits"], level["forfeits"]) == (1, 1, 0)
    assert "longer than 2 s" in hangs["error"] and "died" in dies["error"] and ran.status == 1
    assert hangs["seconds"] >= 2 and level["games"] == (4 if mode == "match" else 8)


def test_an_object_plays_the_same_games_in_a_process_of_its_own():
    class Last:
        def choose(self, position):
            return position.legal_moves()[-1]

    here, there = (ai.compare([Last(), "level1"], 2, mode="duel", move_time=t) for t in (None, 60))
    assert [each.points for each in here] == [each.points for each in there]


def test_each_agent_imports_from_its_own_folder(cli):
    for folder, index in (("first", 0), ("last", -1)):
        write(f"{folder}/helper.py", f"INDEX = {index}")
        write(f"{folder}/late.py", f"INDEX = {index}")
        check = f"import late; assert helper.INDEX == late.INDEX == {index}"
        write(f"{folder}/agent.py", "import helper\n" + FIRST_FIT.format(check))
    ran, _ = tournament(cli, "duel", "first/agent.py:A", "last/agent.py:A", "level1")
    assert ran.status == 0, ran.err


def test_an_agent_that_needs_a_model_gets_it_before_dqn(cli):
    write("needy.py", FIRST_FIT.format("pass") + "\n  def __init__(self, model): pass")
    _, (dqn, needy) = tournament(cli, "match", "dqn", "needy:A", options=("--model", "weights.pt"))
    assert (dqn["source"], needy["source"]) == ("shipped model", "weights.pt")


def sample(*means):
    def result(mean):
        scores = [mean - 1, mean + 1] * 50
        return EvalResult(
            "",
            None,
            "",
            "classic",
            0,
            100,
            0,
            0,
            0,
            0,
            0,
            mean,
            (mean - 1, mean + 1),
            False,
            0,
            scores=scores,
        )

    return Sample(list(map(result, means)))


def test_groups_of_seeds_differ_only_beyond_their_spread():
    assert sample(90, 100, 110).interval == pytest.approx((75.2, 124.8), abs=0.1)
    assert not gap_between(sample(100, 110, 120), sample(90, 100, 110)).is_real
    assert gap_between(sample(140, 150, 160), sample(90, 100, 110)).is_real
    assert not gap_between(sample(140), sample(90, 100, 110)).is_real
    assert gap_between(sample(101), sample(100)) == (1, (1, 1), False)


@pytest.mark.parametrize(("mode", "name"), [("duel", "level5"), ("match", "planner")])
def test_an_agent_that_was_made_for_no_mode_plays_as_its_name_does(mode, name):
    by_name, _ = ai.compare([name, "level3"], 2, mode=mode)
    made, _ = ai.compare([ai.make_agent(name), "level3"], 2, mode=mode)
    assert made.points == by_name.points
