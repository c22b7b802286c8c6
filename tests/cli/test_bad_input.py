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
from tilegame.storage.games import SavedGames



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
        ("train --hidden 8 8.5", "--hidden must be whole numbers"),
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
        ("train --agent planner --gamma 0.1", "--gamma is not a setting of the planner"),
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
        ("study --variant best", "no variant 'best'"),
        ("duel", "needs a terminal"),
        ("duel --rounds 0", "--rounds"),
        ("duel --vs human --model x", "--model"),
        ("duel --vs dqn --model nowhere", "No such file"),
        ("puzzle --number 0", "--number"),
        ("play --timed --daily", "solo game"),
        ("play --vs greedy --model shipped", "takes no --model"),
        ("watch --mode duel --agent random", "two agents"),
        ("eval --mode duel --agent random", "two agents"),
        ("eval --agent random --epsilon 0.1", "for --agent bandit"),
        ("train --method ppo", "--method"),
        ("train --seeds 0", "--seeds"),
        ("train --reward points", "not a setting of the dqv"),
        ("train --method textbook --reward absent:f", "No module named"),
        ("train --method textbook --n-step 0", "--n-step"),
        ("runs use nowhere", "not a run"),
        ("runs compare", "number of runs"),
        ("runs compare nowhere", "No such file"),
        ("bandit --sigma 0", "--sigma"),
        ("bandit --policy best", "--policy"),
        ("bandit --first-pulls 1.5", "whole number"),
        ("replay \x1b[2J.json", "\\x1b[2J.json"),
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


