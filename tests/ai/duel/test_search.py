import random

import pytest

import ai
from ai.duel.agent import PlainAlphaBeta
from ai.levels import LEVELS, RATINGS
from tests import referee
from tests.helpers import duelled, hand, position, random_rows


def test_its_last_round_is_what_brute_force_finds():
    rng = random.Random(5)
    agent = ai.make_agent("level8", mode="duel", rounds=1)
    differs = 0
    small = [name for name in referee.NAMES if 1 < len(referee.SHAPES[name]) < 5]
    for _ in range(60):
        rows, own, other = random_rows(rng, 0.78), rng.choices(small, k=2), rng.choices(small, k=2)
        start = position(rows, *own)._replace(opponent_hand=hand(*other))
        if start.legal_moves():
            (slot, row, col), value = agent.search(start)
            best, grid = referee.best_lead(referee.grid_of(rows), own, other), referee.grid_of(rows)
            points = referee.place(grid, own.pop(slot), row, col)
            assert points - referee.best_lead(grid, other, own) == best == round(value)
            differs += points < max(start.after(move).score for move in start.legal_moves())
    assert differs


def test_a_seed_gives_the_same_duel_every_time():
    assert duelled("level7", "level3", 1, 4).actions == duelled("level7", "level3", 1, 4).actions


def test_the_baseline_searches_as_deep_as_it_says():
    empty = position([], "dot", "h2", "v2")
    assert PlainAlphaBeta().skill_in(empty).depth == 2
    assert PlainAlphaBeta().skill_in(position(["#" * 9 + "."] * 9, "h2")).depth == 6


@pytest.mark.parametrize("mode", ["match", "duel"])
def test_higher_levels_win_and_are_rated_higher(mode):
    for lower, higher in (("level1", "level3"), ("level3", "level5"), ("level5", "level7")):
        assert ai.compare([lower, higher], 40, mode=mode)[1]["wins"] > 26
    assert [RATINGS[mode][name] for name in LEVELS] == sorted(set(RATINGS[mode].values()))
