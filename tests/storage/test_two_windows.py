"""Two windows play one game on a disk that fails, in every order that Hypothesis can think of."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.helpers import CHECKERED, position
from tilegame.engine.deal import Dealer
from tilegame.engine.game import Game
from tilegame.modes.timed import Timed
from tilegame.storage import puzzles
from tilegame.storage.autosave import Autosave
from tilegame.storage.database import StorageError
from tilegame.storage.games import SavedGames
from tilegame.storage.write_queue import Write, WriteQueue

WINDOWS = st.sampled_from([0, 1])
CROWDED = position(["." * 10] * 3 + CHECKERED[:7])
"""Games from here end in a few moves."""


class Disk(SavedGames):
    """It can be read while it is full."""

    is_full = False

    def query(self, sql, *parameters):
        if self.is_full and not sql.startswith("SELECT"):
            raise StorageError("the disk is full")
        return super().query(sql, *parameters)

    def save_row(self, row, stored):
        self.query("PRAGMA user_version")
        return super().save_row(row, stored)


class Window:
    def __init__(self, path):
        self.disk = Disk(path)
        self.queue = WriteQueue(self.disk, lambda _: None)
        self.queue.require(lambda games: games.query("PRAGMA synchronous = OFF"))
        self.autosave = Autosave(self.queue, lambda _: None)

    @property
    def session(self):
        return self.autosave.current

    def open(self, number):
        return self.autosave.switch_to(self.queue.require(lambda games: games.load(number)))

    def wait(self):
        self.queue.require(lambda _: None)


def starts_with(longer, shorter):
    return longer[: len(shorter)] == shorter


class TwoWindows(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 20))
    def begin(self, seed):
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "games.db")
        first = Timed(Game(Dealer("classic", seed), (), CROWDED))
        first.play(first.position().legal_moves()[0])
        with closing(SavedGames(self.path)) as games:
            games.save(first)
        self.windows = [Window(self.path), Window(self.path)]
        for window in self.windows:
            window.open(1)
        self.lines = [list(first.game.actions)]
        """Every line of play that either window has been on."""
        self.last_moved = {}
        self.results = {}
        self.solved = set()
        self.help_was_taken = False
        self.undone = False

    def rows(self):
        for window in self.windows:
            window.wait()
        with closing(sqlite3.connect(self.path)) as connection:
            connection.row_factory = sqlite3.Row
            return {row["id"]: dict(row) for row in connection.execute("SELECT * FROM games")}

    def moved(self, window):
        window.autosave.save(window.session)
        self.lines.append(list(window.session.game.actions))
        self.last_moved[window.session] = self.lines[-1]

    @rule(which=WINDOWS, choice=st.sampled_from([0, 0, 0, -1]))
    def move(self, which, choice):
        window = self.windows[which]
        if not window.session.outcome:
            window.session.play(window.session.position().legal_moves()[choice])
            self.moved(window)

    @rule(which=WINDOWS, undo=st.booleans())
    def take_help(self, which, undo):
        window = self.windows[which]
        if window.session.outcome:
            return
        self.help_was_taken = True
        window.session.assisted = True
        window.autosave.save(window.session)
        if undo and len(window.session.game.actions) > 1:
            self.undone = True
            window.session.undo()
            self.moved(window)

    @rule(which=WINDOWS, seconds=st.sampled_from([1, 1, 1, 999]))
    def let_time_pass(self, which, seconds):
        window = self.windows[which]
        window.session.tick(seconds)
        window.autosave.save(window.session)

    @rule(which=WINDOWS)
    def continue_from_the_history(self, which):
        window = self.windows[which]
        before = window.session
        window.wait()
        saved = window.queue.require(lambda games: games.load(before.stored.id))
        is_behind = (saved.actions, saved.outcome) != (before.actions, before.outcome)
        assert window.open(before.stored.id) is before or is_behind

    @precondition(lambda self: not any(window.disk.is_full for window in self.windows))
    @rule(which=WINDOWS)
    def quit_and_open_again(self, which):
        self.windows[which].autosave.save_clock()
        assert self.windows[which].queue.close() == []
        self.windows[which] = Window(self.path)
        self.windows[which].open(1)

    @rule(which=WINDOWS, number=st.integers(1, 5))
    def solve_a_puzzle(self, which, number):
        start = position(["#" * number], "dot")
        write = Write("a puzzle", lambda games: puzzles.note_try(games, start, number, True, False))
        self.windows[which].queue.write(("solved", start), write)
        self.solved.add(number)

    @rule(which=WINDOWS, is_full=st.booleans())
    def fill_or_free_the_disk(self, which, is_full):
        self.windows[which].wait()
        self.windows[which].disk.is_full = is_full

    @invariant()
    def a_finished_result_never_changes(self):
        rows = self.rows()
        for number, row in rows.items():
            if row["status"] == "finished":
                self.results.setdefault(number, row)
        assert {number: rows[number] for number in self.results} == self.results

    @invariant()
    def a_game_splits_only_when_its_moves_differ(self):
        rows = self.rows()
        longest = max(self.lines, key=len)
        one_line = all(starts_with(longest, line) for line in self.lines)
        first_ended_early = 1 in self.results and len(rows[1]["actions"]) // 2 < len(longest)
        if one_line and not first_ended_early:
            assert list(rows) == [1]
            assert self.help_was_taken or not rows[1]["assisted"]
        assert [number for number, row in rows.items() if not row["is_copy"]] == [1]

    def teardown(self):
        """Once the disk works again, nothing is lost."""
        if not hasattr(self, "windows"):
            return
        for window in self.windows:
            window.disk.is_full = False
            assert window.queue.close() == []
        with closing(SavedGames(self.path)) as games:
            kept = [games.load(row["id"]) for row in games.query("SELECT id FROM games")]
            entries = puzzles.load_progress(games).entries
            assert {entry.number for entry in entries if entry.solved} == self.solved
        for line in self.last_moved.values():
            assert self.undone or any(starts_with(game.game.actions, line) for game in kept)
        for window in self.windows:
            saved = kept[window.session.stored.id - 1]
            assert saved.assisted or saved.outcome or not window.session.assisted
        self.folder.cleanup()


TestTwoWindows = TwoWindows.TestCase
TestTwoWindows.settings = settings(max_examples=60, stateful_step_count=25)
