"""A game against the clock, which runs only while the board is in view."""

import math
import time

from tilegame.engine.game import Step
from tilegame.modes.timed import SECONDS, SECONDS_A_LINE, Timed
from tilegame.render.charts import draw_gauge
from tilegame.render.lines import Lines, styled
from tilegame.tui.screens.solo import SoloScreen

_TICK, _LONGEST_TICK, _SAVE_EVERY, _HURRY = 0.1, 1.0, 2, 20


class TimedScreen(SoloScreen):
    ABOUT = f"""You have three minutes, and each line adds {SECONDS_A_LINE} seconds. The clock \
stops, and the board is hidden, while a menu or the help is open.\n{SoloScreen.ABOUT}"""
    session: Timed

    def on_mount(self) -> None:
        self._last_tick = time.monotonic()
        self.set_interval(_TICK, self._tick)

    def on_screen_suspend(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        """Time under a dialog is free, so there must be nothing to think about."""
        is_shown = self.is_active or self.session.outcome is not None
        self.board.visible = is_shown
        self.side.visible = is_shown
        super().redraw()

    def _tick(self) -> None:
        session, now = self.session, time.monotonic()
        passed, self._last_tick, shown = now - self._last_tick, now, math.ceil(session.seconds_left)
        if not self.usable or session.outcome or passed > _LONGEST_TICK:  # as after Ctrl+Z
            return
        session.tick(passed)
        if session.outcome:
            self.position_changed()
        elif math.ceil(session.seconds_left) == shown:
            return
        elif shown % _SAVE_EVERY == 0:
            self.context.autosave.save_clock()
        self.redraw()

    def _clock(self) -> str:
        return "{}:{:02}".format(*divmod(math.ceil(self.session.seconds_left), 60))

    def stage(self) -> str:
        return f"{super().stage()} · {self._clock()}"

    def score_lines(self) -> Lines:
        style, left = self.style, self.session.seconds_left
        colour = style.bad if left <= _HURRY else style.accent
        bar = draw_gauge(min(1, left / SECONDS), self.side_size.width - 12, colour, style)
        return [
            [styled("Time ", style.muted), *bar, styled(f" {self._clock()}", colour, True)],
            *super().score_lines(),
        ]

    def rule(self) -> str:
        return f"Each line that you clear adds {SECONDS_A_LINE} seconds."

    def ending(self) -> str:
        return super().ending() if self.session.seconds_left else "Time is up."

    def show_clear(self, step: Step) -> None:
        super().show_clear(step)
        self.message += f"  +{SECONDS_A_LINE * step.lines} s" * bool(step.lines)
