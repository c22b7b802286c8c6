"""Each kind of reason, where it is true and, with the two moves swapped, where it is not."""

import pytest

from ai.analysis.duel_reasons import why_worse_in_duel
from ai.analysis.reasons import HABITS, why_good, why_worse
from tests.helpers import CHECKERED, hand, position
from tilegame.engine.bitboard import each_cell
from tilegame.engine.position import Move

NEARLY = "########.."
ONE_GAP = [".#.#.#....", "#.#.#.#...", ".#.#.#....", *CHECKERED[2:9]]
TWO_GAPS = [".#.#.#....", "#.#.#.#...", ".#.#.#....", "#.#.#.#...", *CHECKERED[3:9]]
SOLO = {
    "missed line": ([NEARLY], "h2", [(0, 5, 5)], [(0, 0, 8)], "misses row A", range(10)),
    "no room": (
        ONE_GAP,
        "dot",
        [(0, 1, 8)],
        [(0, 0, 0)],
        "leaves no room for the 3×3",
        [7, 8, 9, 17, 18, 19, 27, 28, 29],
    ),
    "hole": (
        ["..........", "#........."],
        "h2",
        [(0, 0, 1)],
        [(0, 0, 0)],
        "a single cell, A1",
        [0],
    ),
    "stuck": (
        ONE_GAP,
        "dot square3",
        [(0, 1, 8)],
        [(0, 0, 0), (1, 0, 7)],
        "no way to place the 3×3",
        [18],
    ),
    "lost line": (
        ["######...."],
        "h2 h2",
        [(0, 5, 0), (1, 6, 0)],
        [(0, 0, 6), (1, 0, 8)],
        "gives up row A",
        range(10),
    ),
    "less room": (
        TWO_GAPS,
        "dot",
        [(0, 3, 7)],
        [(0, 0, 0)],
        "1 place for a later 3×3",
        [37, 38, 39],
    ),
    "early clear": (
        ["#########."] * 2,
        "dot v2",
        [(0, 0, 9), (1, 0, 9)],
        [(1, 0, 9), (0, 5, 5)],
        "splits up row A and row B",
        range(20),
    ),
}
SOLO["order"] = (
    ["...#######", *CHECKERED[1:]],
    "h2 h3",
    [(0, 0, 0)],
    [(1, 0, 0), (0, 0, 0)],
    "misses row A, and cannot place the hand in this order: the flat 3-bar can go first",
    range(10),
)
DUEL = {
    "missed line": ([NEARLY], "h2", "h5", (0, 5, 5), (0, 0, 8), "misses row A"),
    "gift": (["######...."], "h2", "h2", (0, 0, 6), (0, 5, 5), "lets the opponent clear row A"),
    "stuck": (ONE_GAP, "dot square3", "h5", (0, 1, 8), (0, 0, 0), "your own 3×3"),
    "no block": (ONE_GAP, "dot", "square3", (0, 0, 0), (0, 1, 8), "the opponent's 3×3"),
    "lost line": (
        ["######...."],
        "h2 h2",
        "square3",
        (0, 5, 5),
        (0, 0, 6),
        "does not set up row A",
    ),
}


def moves(triples):
    return [Move(*triple) for triple in triples]


@pytest.mark.parametrize("kind", SOLO)
def test_a_reason_for_a_mistake(kind):
    rows, names, worse, better, words, cells = SOLO[kind]
    start = position(rows, *names.split())
    reason = why_worse(start, moves(worse), moves(better), "")
    assert reason.kind == kind and words in reason.text
    assert list(each_cell(reason.cells)) == list(cells)
    assert why_worse(start, moves(better), moves(worse), "").kind != kind


@pytest.mark.parametrize("kind", DUEL)
def test_a_reason_in_a_duel(kind):
    rows, own, other, worse, better, words = DUEL[kind]
    start = position(rows, *own.split())._replace(opponent_hand=hand(*other.split()))
    reason = why_worse_in_duel(start, Move(*worse), Move(*better))
    assert reason.kind == kind and words in reason.text
    assert why_worse_in_duel(start, Move(*better), Move(*worse)).kind != kind


def test_every_kind_of_mistake_is_tested():
    assert {*SOLO, *DUEL} == HABITS.keys()


@pytest.mark.parametrize(
    ("kind", "rows", "names", "plan", "other_plan"),
    [
        ("clears", [NEARLY], "h2", [(0, 0, 8)], [(0, 1, 8)]),
        ("sets up", ["######...."], "h2 h2", [(0, 0, 6), (1, 0, 8)], [(0, 1, 0), (1, 0, 8)]),
        ("only place", ONE_GAP, "square3 dot", [(0, 0, 7)], [(1, 0, 0)]),
        ("keeps room", ONE_GAP, "dot", [(0, 0, 0)], [(0, 1, 8)]),
        ("keeps open", [], "dot", [(0, 0, 0)], [(0, 4, 4)]),
    ],
)
def test_a_reason_for_a_hint(kind, rows, names, plan, other_plan):
    start = position(rows, *names.split())
    assert why_good(start, moves(plan), "").kind == kind
    assert why_good(start, moves(other_plan), "").kind != kind


def test_only_the_lines_that_were_missed_are_named():
    start = position(["#########."] * 3 + ["..........", "#########."], "v3", "v2")
    assert why_worse_in_duel(start, Move(1, 1, 9), Move(0, 0, 9)).text == "misses row A"
