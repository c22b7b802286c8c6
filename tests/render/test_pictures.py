from tests.helpers import CHECKERED, hand, position
from tilegame.engine.deal import Dealer
from tilegame.engine.duel import Duel
from tilegame.engine.notation import hand_in_words
from tilegame.engine.position import Move
from tilegame.render.board import BoardPicture
from tilegame.render.lines import styled
from tilegame.render.news import news_of_turn
from tilegame.render.plan import draw_filmstrip
from tilegame.render.style import DARK


def test_a_plan_shows_whole_pieces_when_one_lands_on_cleared_cells():
    start = position(["########.."], "h2", "corner2-nw")
    plan = [Move(0, 0, 8), Move(1, 0, 7)]
    marks = "".join(tile.mark for tile in BoardPicture(start, DARK).plan(plan).tiles)
    assert [marks.count(mark) for mark in "ab◆"] == [2, 0, 8]
    strip = "".join(
        part.text for line in draw_filmstrip(start, plan, DARK, 80)[:-1] for part in line
    )
    assert [strip.count(mark) for mark in "ab◆"] == [2, 3, 8]


def test_a_pass_says_why():
    rows = ["..##.#.#.#", "##" + CHECKERED[1][2:], *CHECKERED[2:]]
    duel = Duel(Dealer("classic", None, [hand("h2", "dot", "h5")], 1), (), position(rows))
    duel.play((1, 9, 0)), duel.play((0, 0, 0))
    texts = [news.text for news in news_of_turn(duel.turns[-1], ("You", "level1"))]
    assert texts == [
        "level1: flat 2-bar at A1",
        "You pass: no room for the flat 2-bar and flat 5-bar",
    ]


def test_like_pieces_are_counted():
    assert hand_in_words(hand("corner2-ne", "dot", "corner2-sw")) == "two small corners and dot"


def test_control_codes_are_spelled_out():
    assert styled("a\x1b[2Jb").text == "a\\x1b[2Jb"
