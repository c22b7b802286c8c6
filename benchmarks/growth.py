"""How time and memory grow when a job is ten times as large."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import psutil

from benchmarks.kernels import Figure, played_game
from benchmarks.terminal import TILEGAME, in_terminal
from tilegame.modes.session import Stored
from tilegame.modes.solo import Solo
from tilegame.records import record_text
from tilegame.storage.games import SavedGames
from tilegame.storage.rows import row_of


def _cost(*arguments: str) -> tuple[float, float]:
    """Seconds, and the most megabytes seen, with start-up."""
    start = time.perf_counter()
    most = 0
    process = psutil.Popen([*TILEGAME, *arguments], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            most = max(most, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return time.perf_counter() - start, most / 1e6


def _growth(what: str, size: int, cost: Callable[[int], tuple[float, float]]) -> Figure:
    cost(size)  # so that neither figure includes compiling
    small, large = (
        f"{seconds:.2f} s, {memory:.0f} MB" for seconds, memory in map(cost, (size, 10 * size))
    )
    return Figure(what.format(f"{10 * size:,}"), large, f"a tenth: {small}")


def figures(folder: Path) -> Iterator[Figure]:
    def replay(option: str, moves: int) -> tuple[float, float]:
        record = folder / f"{moves}.json"
        record.write_text(record_text(played_game("planner", moves)))
        return _cost("replay", os.fspath(record), *{option, "--json"})

    def history(count: int) -> tuple[float, float]:
        home = folder / f"home-{count}"
        game = played_game("heuristic", 300)
        with closing(SavedGames(home / "games.db")) as games:
            games.query("PRAGMA synchronous = OFF")
            row = row_of(Solo(game))
            for _ in range(count):
                games.save_row(row, Stored())
        with in_terminal("play", "--new", TILEGAME_HOME=os.fspath(home)) as terminal:
            terminal.wait_for("safe")
            terminal.settle(1)
            start = time.perf_counter()
            terminal.send("s")
            terminal.wait_for("Solo scores")
            return time.perf_counter() - start, terminal.megabytes()

    def duelling(games: int) -> tuple[float, float]:
        agents = "--agent", "level5", "--agent", "greedy"
        return _cost("eval", "--mode", "duel", *agents, "--games", str(games))

    def evaluating(agent: str, option: str) -> Callable[[int], tuple[float, float]]:
        return lambda count: _cost("eval", "--agent", agent, option, str(count))

    yield _growth("eval heuristic, {} games", 1_000, evaluating("heuristic", "--games"))
    yield _growth("eval planner, {} rounds", 20_000, evaluating("planner", "--rounds"))
    yield _growth("replay --review, {} moves", 2_000, partial(replay, "--review"))
    yield _growth("eval of {} duels, level5 and greedy", 200, duelling)
    yield _growth("replay, {} moves", 20_000, partial(replay, "--json"))
    yield _growth("stats screen, {} games", 10_000, history)
