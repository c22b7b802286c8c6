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
import ai
from tests.helpers import duelled, saved
from tilegame.modes.daily import Daily, today
from tilegame.modes.solo import Solo
from tilegame.records import record_text
from contextlib import closing
from tilegame.storage.games import SavedGames

from tests.helpers import CHECKERED



@pytest.mark.parametrize("make", [lambda: played("greedy", 1), lambda: duelled("random", "greedy", 1, 3)])
def test_a_review_has_an_entry_for_each_move(cli, make):
    Path("game.json").write_text(record_text(make()))
    result = cli("replay", "game.json", "--review", "--json").json
    assert len(result["review"]) == result["moves"] and 0 < result["accuracy"] < 100
    for entry in result["review"]:
        assert {"risk", "best_risk", "best_move", "grade", "reason"} <= entry.keys()
        assert bool(entry["reason"]) == (entry["grade"] in ("inaccuracy", "mistake", "blunder"))


def test_the_hand_of_a_live_game_is_not_reviewed_even_from_a_record(cli):
    saved(Solo(played("greedy", 1, 8)))
    Path("game.json").write_text(cli("stats", "--export", 1).out)
    for source in ([], ["game.json"]):
        assert len(cli("replay", *source, "--review", "--json").json["review"]) == 6


def test_a_puzzle_as_json_can_be_solved(cli):
    puzzle = cli("puzzle", "--number", 7, "--json").json
    assert referee.can_place_all(referee.grid_of(puzzle["board"]), puzzle["hand"])
    assert cli("puzzle", "--json").json["number"] == 1
