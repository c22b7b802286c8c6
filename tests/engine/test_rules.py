import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import referee
from tests.helpers import hand, position, random_rows
from tilegame.engine import bitboard, symmetry
from tilegame.engine.deal import Dealer
from tilegame.engine.game import Game, take_step
from tilegame.engine.pieces import PIECES
from tilegame.engine.position import Move
from tilegame.engine.rules import covered
from tilegame.errors import IllegalMoveError

seeds = st.integers(0, 2**32)
hands = st.lists(st.sampled_from([*referee.NAMES, None]), min_size=3, max_size=3)
CHECKERED = ["#." * 5, ".#" * 5] * 5


def test_the_pieces_are_the_referees():
    assert {piece.name: sorted(piece.cells) for piece in PIECES} == referee.SHAPES


@given(seeds, st.sampled_from([0, 0.3, 0.6, 0.85, 1]), hands)
def test_every_move_on_any_board_agrees_with_the_referee(seed, fill, names):
    rows = random_rows(random.Random(seed), fill)
    start, legal = position(rows, *names), referee.legal_moves(referee.grid_of(rows), names)
    assert start.legal_moves() == legal
    assert start.over == (any(names) and not legal)
    for slot, row, col in legal[:: len(legal) // 20 + 1]:
        grid, after = referee.grid_of(rows), start.after(Move(slot, row, col))
        assert after.score == referee.place(grid, names[slot], row, col)
        assert after.rows == referee.rows_of(grid)


@given(seeds, hands, st.integers(-1, 3), st.integers(-2, 11), st.integers(-2, 11))
def test_a_move_is_refused_exactly_when_the_referee_refuses_it(seed, names, slot, row, col):
    rows = random_rows(random.Random(seed), 0.2)
    start, move = position(rows, *names), Move(slot, row, col)
    legal = move in referee.legal_moves(referee.grid_of(rows), names)
    assert start.is_legal(move) == legal
    if not legal:
        with pytest.raises(IllegalMoveError):
            start.after(move)


@pytest.mark.parametrize("seed", range(10))
def test_whole_games_agree_with_the_referee(seed):
    game = Game(Dealer("uniform", seed))
    grid = referee.empty_grid()
    score = 0
    rng = random.Random(seed)
    while legal := referee.legal_moves(
        grid, [piece and piece.name for piece in game.position.pieces]
    ):
        assert not game.position.over
        slot, row, col = rng.choice(legal[:3])
        score += referee.place(grid, game.position.piece(slot).name, row, col)
        game.play(Move(slot, row, col))
        assert (game.position.rows, game.position.score) == (referee.rows_of(grid), score)
    assert game.position.over


def test_one_move_clears_a_row_and_a_column():
    after = position([".#########", *["#........."] * 9], "dot").after(Move(0, 0, 0))
    assert (after.board, after.score) == ((0, 0), 31)


def test_six_lines_at_once():
    rows = ["####...###" if 3 <= row < 6 else "....###..." for row in range(10)]
    after = position(rows, "square3").after(Move(0, 3, 4))
    assert (after.board, after.score) == ((0, 0), 9 + 210)


def test_a_clear_saves_the_game():
    start = position([".#########", *CHECKERED[1:]], "dot", "h5")
    assert not bitboard.any_cell(start.fits(1))
    assert not start.after(Move(0, 0, 0)).over
    assert start.after(Move(0, 1, 0)).over


def test_a_fresh_hand_with_no_fit_ends_the_game():
    dealer = Dealer("classic", None, [hand("dot"), hand("h2", "v2", "square2")])
    step = take_step(dealer, position(CHECKERED, "dot"), Move(0, 0, 1))
    assert step.ends_round and step.after.over


def test_nothing_wraps_at_the_edges():
    assert position(["########..", "..########", *["#" * 10] * 8], "h3").over
    with pytest.raises(IllegalMoveError, match="sticks out"):
        position([], "h2").after(Move(0, 0, 9))
    assert position([".....#####", "####......"], "dot").after(Move(0, 1, 4)).score == 1


@pytest.mark.parametrize("name", ["corner2-se", "corner3-se"])
def test_a_corners_empty_cell_may_be_filled(name):
    assert position(["#........."], name).is_legal(Move(0, 0, 0))


def test_undo_gives_the_same_hands_again():
    game = Game(Dealer("classic", 4))
    seen = []
    while not game.position.over:
        seen.append(game.position)
        game.play(game.position.legal_moves()[0])
    assert [game.position_after(n) for n in range(len(seen))] == seen
    while seen:
        game.undo()
        assert game.position == seen.pop()


@given(seeds)
def test_bit_tricks_agree_with_counting(seed):
    start = position(random_rows(random.Random(seed), 0.5))
    cells = list(bitboard.each_cell(start.board))
    assert [bitboard.nth_cell(start.board, n) for n in range(len(cells))] == cells
    for col in range(10):
        expected = sum(1 << row for row in range(10) if start.rows[row][col] == "#")
        assert bitboard.column_bits(start.board, col) == expected


@pytest.mark.parametrize("turn", range(8))
def test_a_piece_turns_with_the_board(turn):
    for piece in PIECES:
        cells = covered(piece.id, 14)
        turned = symmetry.transform_board(turn, cells)
        corner = symmetry.transform_corner(turn, piece.id, 14)
        assert covered(symmetry.transform_piece(turn, piece.id), corner) == turned
        assert symmetry.transform_board(symmetry.inverse(turn), turned) == cells
