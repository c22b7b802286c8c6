import random
from functools import reduce
from itertools import combinations_with_replacement, permutations
from math import prod

import numpy as np
import pytest

import ai
from ai.analysis.coach import SoloCoach
from ai.core.plan import moves_of
from ai.evaluation.config import EvalConfig
from ai.evaluation.runner import play_games
from ai.planner.beam_search import THOROUGH, BeamStage, Objective, new_search, search_hand
from ai.planner.danger import danger, danger_workspace
from ai.planner.ntuple import TABLE_SIZE, NTupleNetwork
from ai.registry.agents import AgentOptions, build_agent
from tests import referee
from tests.helpers import hand, played, position, random_rows
from tilegame.engine.deal import piece_chances
from tilegame.engine.pieces import PIECES
from tilegame.engine.position import Position

CHECKERED = ["#." * 5, ".#" * 5] * 5


def blind_search(start):
    """The narrowest beam, with no evaluator: completeness must not depend on either."""
    search = new_search(
        NTupleNetwork(*np.zeros((2, TABLE_SIZE), np.float32)), (BeamStage(1, 0, 9),), Objective()
    )
    return moves_of(search_hand(start.board, start.hand, search))


@pytest.fixture(scope="module", params=["planner", "match", "coach", "blind"])
def plan_for(request):
    if request.param == "blind":
        return blind_search
    if request.param == "coach":
        coach = SoloCoach("classic")
        return lambda start: coach.advise(start).moves
    agent = build_agent("planner", AgentOptions(rounds=30 if request.param == "match" else None))
    return lambda start: moves_of(agent.decide(start))


@pytest.fixture(scope="module")
def tight_cases():
    rng = random.Random(11)
    cases = []
    for _ in range(120):
        rows = random_rows(rng, rng.choice([0.6, 0.75, 0.85]))
        names = rng.choices(referee.NAMES, k=rng.choice([1, 2, 3, 3, 3]))
        grid = referee.grid_of(rows)
        complete = referee.can_place_all(grid, names)
        most = None if complete else max(points for _, points in referee.outcomes(grid, names))
        cases.append((position(rows, *names), len(names), most))
    assert 20 < sum(most is None for *_, most in cases) < 100
    return cases


def test_the_search_is_complete_or_takes_the_most_points(plan_for, tight_cases):
    for start, pieces, most in tight_cases:
        end = start
        moves = plan_for(start)
        for move in moves:
            end = end.after(move)
        assert len(moves) == pieces if most is None else end.score == most


def test_it_finds_the_clear_that_makes_room(plan_for):
    moves = plan_for(position([".#########", *CHECKERED[1:]], "h5", "h5", "dot"))
    assert moves[0] == (2, 0, 0) and len(moves) == 3


def test_a_seeded_search_has_not_changed():
    """If a change to the search or its weights is meant, measure it again and update this."""
    stats = play_games(build_agent("planner"), EvalConfig(seed=1, rounds=2_000))
    signature = int(stats.placements.ravel() @ np.arange(stats.placements.size))
    assert (stats.finished, stats.points, signature) == (0, 46_422, 5_465_629)


@pytest.mark.parametrize(("seed", "fill", "deal"), [(1, 0.8, "classic"), (2, 0.95, "uniform")])
def test_danger_is_what_brute_force_finds(seed, fill, deal):
    rows = random_rows(random.Random(seed), fill)
    grid, chances = referee.grid_of(rows), piece_chances(deal)
    expected = sum(
        prod(chances[piece.id] for piece in pieces) * len(set(permutations(pieces)))
        for pieces in combinations_with_replacement(PIECES, 3)
        if not referee.can_place_all(grid, [piece.name for piece in pieces])
    )
    assert 0 < expected < 1
    assert danger(position(rows).board, danger_workspace(deal)) == pytest.approx(
        expected, abs=1e-12
    )


def test_danger_and_its_shortcut_agree_with_the_search_on_open_boards():
    game = played("greedy", 3)
    chances = piece_chances("classic")
    dangers = []
    for moves in range(0, 45, 3):
        start = game.position_after(moves)
        expected = sum(
            prod(chances[piece.id] for piece in pieces) * len(set(permutations(pieces)))
            for pieces in combinations_with_replacement(PIECES[-7:], 3)
            if len(blind_search(start._replace(hand=hand(*map(str, pieces))))) < 3
        )
        dangers.append(danger(start.board, danger_workspace("classic")))
        assert dangers[-1] >= expected - 1e-12 and (dangers[-1] > 0) == (expected > 0)
    assert min(dangers) == 0 < max(dangers)


def test_in_a_match_it_goes_for_points():
    results = ai.compare(
        ["planner", ai.make_agent("planner", mode="solo")], 10, seed=9, mode="match"
    )
    assert results[0].mean > 100 + results[1].mean


def test_of_two_orders_that_leave_one_board_it_plays_the_one_with_the_double_clear():
    start = position([".#########", ".####.####"], "v2", "dot")
    untaught = NTupleNetwork(*np.zeros((2, TABLE_SIZE), np.float32))
    search = new_search(untaught, THOROUGH, Objective(for_points=True))
    moves = moves_of(search_hand(start.board, start.hand, search))
    assert reduce(Position.after, moves, start).score == 3 + 30


def test_the_table_alone_is_far_stronger_than_the_heuristic():
    table, heuristic = ai.compare(["n-tuple", "heuristic"], rounds=20_000)
    assert 10 * table.games < heuristic.games
