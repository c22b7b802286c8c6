"""Agents playing live, side by side."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from textual.geometry import Region
from textual.widget import Widget

from ai.agent import Agent
from tilegame.engine.deal import Deal
from tilegame.errors import TilegameError
from tilegame.render.lines import Line, styled
from tilegame.tui.screens.base import Command, GameScreen
from tilegame.tui.widgets.agent_panel import NOTES_WIDTH, AgentPanel
from tilegame.tui.widgets.key_bar import KeyHint
from tilegame.tui.workers.playback import FRAME_SECONDS, SPEEDS, Frame, PlaybackThread

if TYPE_CHECKING:
    from ai.evaluation.race import Race

_THOUGHTS = {"dqn": "Q-values", "planner": "plan"}


class WatchScreen(GameScreen):
    PLACE = "watch"

    def __init__(
        self, names: Sequence[str], build: Callable[[], Sequence[Agent]], deal: Deal, seed: int
    ) -> None:
        """`build` is called in the background, as it may have to load Numba."""
        super().__init__()
        self._names, self._deal, self._seed = names, deal, seed
        self.panels = [AgentPanel() for _ in names]
        self.shown: Frame | None = None

        def build_race() -> "Race":
            from ai.evaluation.race import Race

            return Race(build(), deal, seed)

        self.playback = PlaybackThread(build_race)

    def least_size(self) -> tuple[int, int]:
        return max(60, (NOTES_WIDTH + 1) * len(self.panels)), 22

    def parts(self) -> Iterable[Widget]:
        return [part for panel in self.panels for part in (panel.board, panel.hand, panel.notes)]

    def on_mount(self) -> None:
        self.playback.start()
        self._frames = self.set_interval(FRAME_SECONDS, self._show_newest)

    def on_unmount(self) -> None:
        self.playback.order("stop")

    def _show_newest(self) -> None:
        error = self.playback.error
        if error or self.playback.frame is not self.shown:
            self.shown = self.playback.frame
            self.redraw()
        if error:
            self._frames.stop()
            if not isinstance(error, TilegameError):
                raise error
            self.tilegame.report(error)

    def arrange_parts(self, room: Region) -> None:
        width = room.width // len(self.panels)
        for number, panel in enumerate(self.panels):
            panel.arrange(Region(number * width, room.y, width, room.height))

    def draw_parts(self) -> None:
        for number, panel in enumerate(self.panels):
            if self.shown:
                panel.show(self.shown.runners[number], self.style)
            else:
                panel.notes.draw(
                    panel.notes.wrap(f"Loading {self._names[number]}…", self.style.muted)
                )

    def heading(self) -> tuple[str, Line]:
        playback, rate = self.playback, SPEEDS[self.playback.speed]
        pace = f"{rate} moves/s" if rate else "flat out"
        state = "stopped" if playback.error else f"paused ({pace})" if playback.paused else pace
        game = self.shown.game if self.shown else 1
        title = f"Watch · game {game:,} · {self._deal} · seed {self._seed}"
        return title, [styled(state, self.style.warning, bold=True)]

    def key_hints(self) -> list[KeyHint]:
        label = self.tilegame.keymap.label
        thoughts = [_THOUGHTS[name] for name in self._names if name in _THOUGHTS]
        return [
            self.hint("pause", "play" if self.playback.paused else "pause"),
            self.hint("step", "step"),
            KeyHint(label("faster") + label("slower"), "speed", "faster"),
            self.hint("new", "next"),
            *([self.hint("thoughts", thoughts[0])] if thoughts else []),
        ]

    def commands(self) -> list[Command]:
        return [("Next game", "new"), ("Show Q-values or the plan", "thoughts")]

    def action_pause(self) -> None:
        self.playback.paused = not self.playback.paused
        self.playback.order("look")

    def action_step(self) -> None:
        self.playback.paused = True
        self.playback.order("step")

    def action_faster(self, by: int = 1) -> None:
        self.playback.speed = max(0, min(self.playback.speed + by, len(SPEEDS) - 1))
        self.playback.order("look")

    def action_slower(self) -> None:
        self.action_faster(-1)

    def action_new(self) -> None:
        self.playback.order("next game")

    def action_thoughts(self) -> None:
        self.playback.show_thoughts = not self.playback.show_thoughts
        self.playback.order("look")
