import random
from collections import Counter

import pytest

import ai
from ai.core.features import transitions
from ai.registry.agents import build_agent
from tests import referee
from tests.helpers import position, random_rows


def count_edges(grid):
    def filled(row, col):
        return not (0 <= row < 10 and 0 <= col < 10) or grid[row][col]

    return sum(
        filled(row + down, col + across)
        for row in range(10)
        for col in range(10)
        for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0))
        if not grid[row][col]
    )


def worth(agent, rows, name, row, col):
    grid = referee.grid_of(rows)
    points = referee.place(grid, name, row, col)
    tidiness = 1.5 * len(referee.SHAPES[name]) - count_edges(grid) - sum(map(sum, grid))
    return {"first-fit": 0, "greedy": points, "heuristic": tidiness}[agent]


@pytest.mark.parametrize("agent", ["first-fit", "greedy", "heuristic"])
def test_an_agent_plays_the_first_best_move_by_its_rule(agent):
    rng, player = random.Random(3), build_agent(agent)
    for _ in range(25):
        rows = random_rows(rng, rng.choice([0.3, 0.8]))
        names = [*rng.choices(referee.NAMES, k=2), "dot"]
        legal = referee.legal_moves(referee.grid_of(rows), names)
        best = max(legal, key=lambda move: worth(agent, rows, names[move[0]], *move[1:]))
        assert player.choose(position(rows, *names)) == best
        assert transitions(position(rows).board) == count_edges(referee.grid_of(rows))


def test_random_is_uniform_over_slots_and_cells():
    start, agent = (
        position(random_rows(random.Random(5), 0.7), "h2", "dot", "dot"),
        build_agent("random"),
    )
    picks, legal = Counter(), start.legal_moves()
    for seed in range(200 * len(legal)):
        agent.begin(seed)
        picks[agent.choose(start)] += 1
    assert set(picks) == set(legal)
    assert min(picks.values()) > 140 and max(picks.values()) < 260


@pytest.mark.parametrize(
    ("agent", "deal", "reference"),
    [("random", "classic", 87.0), ("random", "uniform", 80.1), ("first-fit", "uniform", 228.5)],
)
def test_scores_match_those_of_other_engines(agent, deal, reference):
    mean = ai.evaluate(agent, 100_000, 1, deal=deal).mean
    assert mean == pytest.approx(reference, rel=0.01)
