"""What the coach has to say about the position on screen: the danger gauge and hints."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from tilegame.engine.bitboard import Bitboard
from tilegame.engine.deal import Deal
from tilegame.engine.position import Position
from tilegame.render.charts import draw_gauge
from tilegame.render.lines import Line, styled
from tilegame.render.style import RenderStyle
from tilegame.tui.workers.latest import LatestOnlyWorker

if TYPE_CHECKING:
    from ai.analysis.coach import Advice, Coach


class CoachWorker:
    """Asks the coach in the background. The imports are there too, as they load Numba."""

    def __init__(self, errand: LatestOnlyWorker) -> None:
        self._errand = errand

    @cached_property
    def _coach(self) -> "Coach":
        from ai.analysis.coach import Coach

        return Coach()

    def ask(self, position: Position, then: "Callable[[Advice], None]") -> None:
        self._errand.start(lambda: self._coach.advise(position), then)

    def warm_up(self) -> None:
        self.ask(Position(hand=1), lambda _: None)

    def cancel(self) -> None:
        self._errand.cancel()


class DangerGauge:
    def __init__(self, errand: LatestOnlyWorker, on_reading: Callable[[], None]) -> None:
        self.chance: float | None = None
        self._errand, self._on_reading = errand, on_reading

    def measure(self, board: Bitboard, deal: Deal) -> None:
        def work() -> float:
            from ai.planner.danger import danger, danger_workspace

            return danger(board, danger_workspace(deal))

        self._errand.start(work, self._read)

    def _read(self, chance: float) -> None:
        self.chance = chance
        self._on_reading()

    def draw(self, width: int, style: RenderStyle) -> Line:
        chance = self.chance or 0.0
        if self.chance is None:
            figure = "…"
        else:
            figure = "0%" if chance == 0 else "<0.1%" if chance < 0.001 else f"{chance:.1%}"
        colour = style.bad if chance >= 0.1 else style.warning if chance >= 0.01 else style.accent
        # A root scale, since even a few percent a round ends a game soon.
        bar = draw_gauge(math.sqrt(chance), width - 14, colour, style)
        return [styled("Danger ", style.muted), *bar, styled(figure.rjust(7), colour, bold=True)]
