"""Runs a race on a thread of its own, at the speed that the viewer asks for."""

import queue
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ai.evaluation.race import Race, Snapshot

SPEEDS = (1, 2, 4, 10, 30, 100, None)
"""Moves a second. None is flat out."""
FRAME_SECONDS = 1 / 25
_MOVES_SHOWING_THE_END = 6


class Frame(NamedTuple):
    game: int
    runners: "list[Snapshot]"


class PlaybackThread:
    """The screen sets the attributes and reads `frame`. Only our thread touches the race."""

    def __init__(self, build_race: "Callable[[], Race]") -> None:
        self.speed, self.paused, self.show_thoughts = SPEEDS.index(4), False, False
        self.frame: Frame | None = None
        self.error: Exception | None = None
        self._build_race = build_race
        self._orders: queue.SimpleQueue[str] = queue.SimpleQueue()

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def order(self, order: str) -> None:
        """`step`, `next game`, `stop`, or `look` after a change to the attributes."""
        self._orders.put(order)

    def _run(self) -> None:
        try:
            race = self._build_race()
            self._publish(race)
            for runner in race.runners:
                runner.agent.prepare()
            while self._obey(race, self._next_order(race)):
                self._publish(race)
        except Exception as error:
            self.error = error

    def _next_order(self, race: "Race") -> str:
        rate = SPEEDS[self.speed]
        wait = (_MOVES_SHOWING_THE_END if race.all_lost else 1) / rate if rate else 0
        try:
            return self._orders.get(timeout=None if self.paused else wait)
        except queue.Empty:
            return "step" if rate else "sprint"

    def _obey(self, race: "Race", order: str) -> bool:
        if order == "step":
            race.advance()
        elif order == "next game":
            race.next_game()
        elif order == "sprint":
            end = time.monotonic() + FRAME_SECONDS
            while time.monotonic() < end:
                race.advance()
        return order != "stop"

    def _publish(self, race: "Race") -> None:
        self.frame = Frame(race.game, [r.snapshot(self.show_thoughts) for r in race.runners])
