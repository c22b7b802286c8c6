"""The risk of the position on the board."""

from tilegame.render.lines import Lines
from tilegame.render.risk import draw_risk
from tilegame.tui.context import Context
from tilegame.tui.widgets.canvas import Canvas


class RiskGauge(Canvas):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._risk: float | None = None

    def show(self, risk: float | None) -> None:
        self._risk = risk
        self.repaint()

    def paint(self, width: int, height: int) -> Lines:
        if not self.context.settings.danger_gauge:
            return []
        return [draw_risk(self._risk, width, self.look)]
