"""The real program, in real processes."""

import json
import signal
import subprocess
import sys
from contextlib import closing

import pytest

from tests.helpers import TILEGAME, run_process
from tilegame.storage import stats
from tilegame.storage.games import SavedGames
from tilegame.storage.settings import save_settings

resource = pytest.importorskip("resource", reason="needs Linux or macOS")
in_terminal = pytest.importorskip("benchmarks.terminal").in_terminal


def saved_moves():
    with closing(SavedGames()) as games:
        return sorted(entry.moves for entry in stats.history(games, 99))


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGHUP, signal.SIGTERM])
def test_a_killed_game_resumes(ending):
    with in_terminal("play") as terminal:
        terminal.wait_for("Round 1")
        terminal.send("\r\r\r")
        terminal.wait_for("Round 2")
        terminal.process.send_signal(ending)
        terminal.settle(0.2)
        terminal.process.wait(30)
    assert saved_moves() == [3]
    with in_terminal() as terminal:
        terminal.wait_for("Welcome back")
        terminal.wait_for("Round 2")


@pytest.mark.parametrize("key", ["q", "\x03"])
def test_quitting_restores_the_terminal(key):
    with in_terminal("play") as terminal:
        terminal.wait_for("Round 1")
        terminal.send(key)
        terminal.wait_for("\x1b[?1049l")
        terminal.wait_for("\x1b[?25h")
        assert terminal.process.wait(30) == 0


def test_two_copies_started_together_keep_both_games():
    save_settings(danger_gauge=False)
    with in_terminal("play", "--seed", "1") as one, in_terminal("play", "--seed", "2") as two:
        for terminal in (one, two):
            terminal.wait_for("Round 1")
        one.send("\r" * 3), two.send("\r" * 6)
        one.wait_for("Round 2"), two.wait_for("Round 3")
    assert saved_moves() == [3, 6]
    with in_terminal("play", "--seed", "1") as one, in_terminal("play", "--seed", "1") as two:
        for terminal in (one, two):
            terminal.wait_for("Round 2")
        one.send("\r" * 3), two.send("\t\r\r\r")
        one.wait_for("Round 3"), two.wait_for("Round 3")
    assert saved_moves() == [6, 6, 6]


def test_starting_up_loads_nothing_heavy():
    code = "import sys, tilegame.cli, tilegame.tui.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "textual" in loaded and not {"torch", "numba", "numpy", "matplotlib"} & set(loaded)


def test_a_closed_pipe_ends_quietly():
    process = subprocess.Popen([*TILEGAME, "stats"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert process.communicate()[1] == b""


def test_it_runs_where_no_cache_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file" / "cache"))
    ran = run_process("eval", "--agent", "first-fit", "--games", "2", "--json")
    assert ran.stderr == "" and json.loads(ran.stdout)[0]["games"] == 2


def test_it_runs_when_the_disk_fills_up(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # it would be cut short

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    ran = run_process("eval", "--agent", "first-fit", "--games", "2", "--json", preexec_fn=no_room)
    assert json.loads(ran.stdout)[0]["games"] == 2
