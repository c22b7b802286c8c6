"""How many key presses a move takes by the shortest route: `python -m benchmarks.keys`."""

import copy
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean

from benchmarks.kernels import played_game
from tilegame.engine.bitboard import SIZE
from tilegame.engine.game import Game
from tilegame.engine.position import Move, Position
from tilegame.engine.rules import SLOTS
from tilegame.tui.widgets.cursor import PieceCursor

Press = Callable[[PieceCursor, Position], object]
_STEPS = (0, -1), (0, 1), (-1, 0), (1, 0)

ARROWS: list[Press] = [
    *(partial(PieceCursor.pick, slot=slot) for slot in range(SLOTS)),
    *(partial(PieceCursor.nudge, down=down, across=across) for down, across in _STEPS),
]
ALL_KEYS: list[Press] = [
    *ARROWS,
    *(partial(PieceCursor.nudge, down=SIZE * d, across=SIZE * a) for d, a in _STEPS),
    *(partial(PieceCursor.step_snug, direction=direction) for direction in (1, -1)),
]


def _shortest_route(start: PieceCursor, position: Position, goal: Move, keys: list[Press]) -> int:
    queue = deque([(start, 0)])
    seen = set()
    while True:
        cursor, presses = queue.popleft()
        at = cursor.move
        if at and at[1:] == goal[1:] and position.piece(at.slot) == position.piece(goal.slot):
            return presses
        for press in keys:
            press(moved := copy.copy(cursor), position)
            if (state := tuple(vars(moved).values())) not in seen:
                seen.add(state)
                queue.append((moved, presses + 1))


def presses(game: Game, keys: list[Press]) -> Iterator[int]:
    """For each move, with the Enter that places it. The cursor starts where the screen puts it."""
    cursor = PieceCursor()
    for before, move, _ in game.steps():
        cursor.set(None)
        cursor.pick_next(before)
        yield _shortest_route(cursor, before, move, keys) + 1
        cursor.set(move)


def main() -> None:
    game = played_game("planner", 3_000)
    for name, keys in (("the arrows and 1 2 3", ARROWS), ("all keys", ALL_KEYS)):
        counts = list(presses(game, keys))
        print(f"{name}: {fmean(counts):.2f} presses a move, at most {max(counts)}")


if __name__ == "__main__":
    main()
