import threading

import pytest

from tilegame.errors import TilegameError
from tilegame.storage import write_queue
from tilegame.storage.games import SavedGames
from tilegame.storage.write_queue import Write, WriteQueue


def fail(_):
    raise TilegameError("the disk is full")


@pytest.fixture
def queue():
    notices = []
    made = WriteQueue(SavedGames(), notices.append)
    made.notices = notices
    yield made
    made.close()


def test_a_failed_write_is_tried_again_unasked(queue, monkeypatch):
    monkeypatch.setattr(write_queue, "RETRY_SECONDS", 0.01)
    written = threading.Event()
    tries = iter([fail, fail, lambda _: written.set()])
    queue.write("key", Write("a thing", lambda games: next(tries)(games)))
    assert written.wait(30)
    assert queue.close() == [] and queue.notices == ["You can play on, but the disk is full."]


def test_what_cannot_be_written_is_named_and_holds_up_no_other_file(queue, home):
    written = []
    queue.write(1, Write("a puzzle", fail))
    queue.write(2, Write("a game", lambda _: written.append("game")))
    queue.write(3, Write("your settings", lambda _: written.append("settings"), home / "other"))
    assert queue.close() == ["could not save a puzzle; a game: the disk is full"]
    assert written == ["settings"]
