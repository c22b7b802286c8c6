"""Agents playing live, side by side."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from textual.geometry import Region
from textual.widget import Widget

from ai.agent import Agent
from tilegame.engine.deal import Deal
from tilegame.engine.errors import TilegameError
from tilegame.tui.drawing.lines import Line, words
from tilegame.tui.pacer import FRAME_SECONDS, SPEEDS, Frame, Pacer
from tilegame.tui.screens.base import Command, GameScreen
from tilegame.tui.widgets.key_bar import KeyHint
from tilegame.tui.widgets.lane import NOTES_WIDTH, Lane

if TYPE_CHECKING:
    from ai.race import Race

_THOUGHTS = {"dqn": "Q-values", "planner": "plan"}


class WatchScreen(GameScreen):
    PLACE = "watch"

    def __init__(
        self, names: Sequence[str], build: Callable[[], Sequence[Agent]], deal: Deal, seed: int
    ) -> None:
        """`build` is called in the background, as it may have to load Numba."""
        super().__init__()
        self._names, self._deal, self._seed = names, deal, seed
        self.lanes = [Lane() for _ in names]
        self.shown: Frame | None = None

        def build_race() -> "Race":
            from ai.race import Race

            return Race(build(), deal, seed)

        self.pacer = Pacer(build_race)

    def least_size(self) -> tuple[int, int]:
        return max(60, (NOTES_WIDTH + 1) * len(self.lanes)), 22

    def parts(self) -> Iterable[Widget]:
        return [part for lane in self.lanes for part in (lane.board, lane.hand, lane.notes)]

    def on_mount(self) -> None:
        self.pacer.start()
        self._frames = self.set_interval(FRAME_SECONDS, self._show_newest)

    def on_unmount(self) -> None:
        self.pacer.order("stop")

    def _show_newest(self) -> None:
        error = self.pacer.error
        if error or self.pacer.frame is not self.shown:
            self.shown = self.pacer.frame
            self.redraw()
        if error:
            self._frames.stop()
            if not isinstance(error, TilegameError):
                raise error
            self.tilegame.report(error)

    def arrange_parts(self, room: Region) -> None:
        width = room.width // len(self.lanes)
        for number, lane in enumerate(self.lanes):
            lane.arrange(Region(number * width, room.y, width, room.height))

    def draw_parts(self) -> None:
        for number, lane in enumerate(self.lanes):
            if self.shown:
                lane.show(self.shown.runners[number], self.look)
            else:
                lane.notes.draw(lane.notes.wrap(f"Loading {self._names[number]}…", self.look.muted))

    def heading(self) -> tuple[str, Line]:
        pacer, rate = self.pacer, SPEEDS[self.pacer.speed]
        pace = f"{rate} moves/s" if rate else "flat out"
        state = "stopped" if pacer.error else f"paused ({pace})" if pacer.paused else pace
        game = self.shown.game if self.shown else 1
        title = f"Watch · game {game:,} · {self._deal} · seed {self._seed}"
        return title, [words(state, self.look.warning, bold=True)]

    def key_hints(self) -> list[KeyHint]:
        label = self.tilegame.keymap.label
        thoughts = [_THOUGHTS[name] for name in self._names if name in _THOUGHTS]
        return [
            self.hint("pause", "play" if self.pacer.paused else "pause"),
            self.hint("step", "step"),
            KeyHint(label("faster") + label("slower"), "speed", "faster"),
            self.hint("new", "next"),
            *([self.hint("thoughts", thoughts[0])] if thoughts else []),
        ]

    def commands(self) -> list[Command]:
        return [("Next game", "new"), ("Show Q-values or the plan", "thoughts")]

    def action_pause(self) -> None:
        self.pacer.paused = not self.pacer.paused
        self.pacer.order("look")

    def action_step(self) -> None:
        self.pacer.paused = True
        self.pacer.order("step")

    def action_faster(self, by: int = 1) -> None:
        self.pacer.speed = max(0, min(self.pacer.speed + by, len(SPEEDS) - 1))
        self.pacer.order("look")

    def action_slower(self) -> None:
        self.action_faster(-1)

    def action_new(self) -> None:
        self.pacer.order("next game")

    def action_thoughts(self) -> None:
        self.pacer.show_thoughts = not self.pacer.show_thoughts
        self.pacer.order("look")
