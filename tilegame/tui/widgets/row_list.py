"""A list of any length with one current row. Only the rows in view are drawn."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.message import Message

from tilegame.render.lines import Line, Lines, fitted, styled
from tilegame.tui.context import Context
from tilegame.tui.widgets.canvas import Canvas

DrawRow = Callable[[int, int], Line]
"""Takes a row's index, and the width."""


class RowList(Canvas):
    @dataclass
    class Chosen(Message):
        index: int
        is_click: bool = False
        """Otherwise it was the wheel."""
        is_second_click: bool = False

    def __init__(
        self,
        context: Context,
        draw_row: DrawRow,
        draw_header: Callable[[int], Line],
        id: str | None = None,
    ) -> None:
        super().__init__(context, id)
        self._draw_row = draw_row
        self._draw_header = draw_header
        self.count = 0
        self.current = 0
        self._top = 0

    def show(self, count: int, current: int) -> None:
        self.count = count
        self.current = max(0, min(current, count - 1))
        self.repaint()

    def move(self, rows: int) -> None:
        self.show(self.count, self.current + rows)

    @property
    def rows_in_view(self) -> int:
        return max(1, self.size.height - 1)

    def paint(self, width: int, height: int) -> Lines:
        rows = max(1, height - 1)
        if not self._top <= self.current < self._top + rows:
            self._top = self.current - rows // 2
        self._top = max(0, min(self._top, self.count - rows))
        lines = [self._draw_header(width)]
        for index in range(self._top, min(self.count, self._top + rows)):
            row = self._draw_row(index, width - 1)
            if index == self.current:
                lines.append(self._highlighted(row, width))
            else:
                lines.append([styled(" "), *row])
        return lines

    def _highlighted(self, row: Line, width: int) -> Line:
        """A pointer too, so that the highlight does not rest on colour."""
        line = fitted([styled(">", self.look.accent), *row], width)
        return list(Segment.apply_style(line, Style(bgcolor=self.look.empty, bold=True)))

    def on_click(self, event: events.Click) -> None:
        index = self._top + event.y - 1
        if event.y > 0 and index < self.count:
            self._choose(index, is_click=True)

    def on_mouse_scroll_down(self) -> None:
        self._choose(self.current + 1)

    def on_mouse_scroll_up(self) -> None:
        self._choose(self.current - 1)

    def _choose(self, index: int, is_click: bool = False) -> None:
        is_second_click = is_click and index == self.current
        self.show(self.count, index)
        self.post_message(self.Chosen(self.current, is_click, is_second_click))
