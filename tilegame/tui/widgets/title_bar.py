"""The line at the top of every screen."""

from tilegame.render.lines import Lines, gap, spread, styled
from tilegame.tui.context import Context
from tilegame.tui.widgets.canvas import Canvas


class TitleBar(Canvas):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._title = ""
        self._status = ""

    def show(self, title: str, status: str = "") -> None:
        self._title = title
        self._status = status
        self.repaint()

    def paint(self, width: int, height: int) -> Lines:
        left = [styled(" 1010! ", self.look.accent, bold=True), styled(f" {self._title}")]
        return [spread(left, [styled(self._status, bold=True), gap(1)], width)]
