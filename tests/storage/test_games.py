import os
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from tilegame.storage.resume import GameRequest, session_for

from tests.helpers import played
from tilegame.errors import TilegameError
from tilegame.modes.session import Session, new_daily, new_match, new_solo, retry_from
from tilegame.records import parse_record, record_text
from tilegame.storage import stats
from tilegame.storage.games import SavedGames


@pytest.fixture
def games():
    with closing(SavedGames()) as opened:
        yield opened


def move(session, games, which=0):
    session.game.play(session.game.position.legal_moves()[which])
    return games.save(session)


def test_every_kind_of_game_comes_back_whole(games):
    imported = parse_record(record_text(played("greedy", 1, 8)).encode())
    for session in (
        new_solo("uniform", 2**63 - 1),
        new_match("classic", "greedy", None),
        new_daily(date(2027, 1, 1)),
        retry_from(imported, 5),
    ):
        move(session, games)
        loaded = games.load(session.id)
        assert record_text(loaded.game) == record_text(session.game)
        for fact in ("mode", "opponent", "day", "assisted"):
            assert getattr(loaded, fact) == getattr(session, fact)


def test_the_game_that_is_meant_is_resumed(games):
    solo, match = new_solo("classic", 5), new_match("classic", "greedy", 30)
    move(solo, games), move(match, games)

    def resumed(**request):
        return session_for(GameRequest(**request), games, "classic").id

    assert resumed() == resumed(opponent="greedy") == match.id
    assert resumed(seed=5) == solo.id
    for other in ({"seed": 6}, {"deal": "uniform"}, {"opponent": "greedy", "endless": True}):
        assert resumed(**other) is None
    assert resumed(new=True) is None and resumed(seed=5) is None
    assert len(stats.history(games, 10)) == 2


def test_two_copies_of_one_game_are_both_kept(games):
    mine = new_daily(date(2027, 1, 1))
    move(mine, games)
    with closing(SavedGames()) as others:
        theirs = others.load(mine.id)
        assert not move(mine, games, 0)
        assert move(theirs, others, 1)
        assert not move(theirs, others) and not move(mine, games)
    for session in (mine, theirs):
        assert games.load(session.id).game.actions == session.game.actions


def test_a_first_daily_try_that_goes_on_after_practice_is_assisted(games):
    first = session_for(GameRequest(daily=True), games, "classic")
    move(first, games)
    assert not first.assisted
    move(session_for(GameRequest(daily=True, new=True), games, "classic"), games)
    assert not games.load(first.id).assisted
    move(first, games)
    assert first.assisted and games.load(first.id).assisted


def test_a_full_disk_loses_nothing_once_there_is_room(games):
    session = Session(played("planner", 1, 9_000))
    games.query("PRAGMA max_page_count = 1")
    with pytest.raises(TilegameError, match="disk is full"):
        games.save(session)
    games.query("PRAGMA max_page_count = 1000")
    move(session, games)
    assert len(games.load(session.id).game.actions) == 9_001


def test_a_read_only_folder_can_still_be_read(games, monkeypatch):
    session = new_solo("classic")
    move(session, games)
    games.close()
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root
    assert games.load(session.id).game.actions == session.game.actions
    with pytest.raises(TilegameError, match="readonly"):
        move(session, games)


def run_sql(statement):
    def spoil(path):
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(statement)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(b"not a database" * 99), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5_000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:4_096] + b"\xff" * 8_192), "damaged"),
        (run_sql("PRAGMA user_version = 2"), "newer release"),
        (run_sql("PRAGMA application_id = 7"), "not a tilegame database"),
    ],
)
def test_a_database_that_we_cannot_read_is_never_written(games, spoil, cause):
    move(new_solo("classic"), games)
    games.close()
    spoil(games.path)
    before = games.path.read_bytes()
    with pytest.raises(TilegameError, match=cause) as caught:
        move(new_solo("classic"), games)
    assert str(games.path) in str(caught.value) and games.path.read_bytes() == before


def test_a_damaged_game_is_named(games):
    move(new_solo("classic"), games)
    games.query("UPDATE games SET actions = x'00000000'")
    with pytest.raises(TilegameError, match=r"game 1 .* is damaged"):
        games.load(1)


def test_assisted_games_are_ranked_apart(games):
    fair, helped = Session(played("random", 1)), Session(played("greedy", 1), assisted=True)
    games.save(fair), games.save(helped)
    assert stats.best_score(games, new_solo("classic")) == fair.game.position.score
    assert stats.best_score(games, new_solo("uniform")) == 0
    assert [(best.assisted, best.best) for best in stats.bests(games)] == [
        (False, fair.game.position.score),
        (True, helped.game.position.score),
    ]
