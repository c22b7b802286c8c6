"""Charts with a title and a scale."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from textual import events
from textual.message import Message

from tilegame.render.bars import AXIS_WIDTH, draw_bars, draw_lead, spans
from tilegame.render.lines import Line, Lines, gap, heading, styled
from tilegame.render.risk import RISK_SCALE
from tilegame.render.style import RenderStyle
from tilegame.tui.context import Context
from tilegame.tui.widgets.canvas import Canvas

Draw = Callable[[tuple[int, int], RenderStyle], Lines]
"""Takes the width and the height."""
_LEAST_HEIGHT = 3
_WIDEST_MOVE = 2


class Chart(Canvas):
    """Any drawing that fits itself to its room."""

    def __init__(self, context: Context, id: str | None = None) -> None:
        super().__init__(context, id)
        self._draw: Draw | None = None

    def show(self, draw: Draw) -> None:
        self._draw = draw
        self.repaint()

    def paint(self, width: int, height: int) -> Lines:
        if self._draw is None or height < _LEAST_HEIGHT:
            return []
        return self._draw((width, height), self.look)


class GameChart(Canvas):
    """One game from its start: the risk after each move, or else the lead."""

    @dataclass
    class Scrubbed(Message):
        index: int

    def __init__(self, context: Context, is_whole_game: bool = False) -> None:
        """A whole game is stretched to the full width, and has a cursor."""
        super().__init__(context)
        self._widest = None if is_whole_game else _WIDEST_MOVE
        self._risks: Sequence[float | None] = ()
        self._leads: Sequence[int] = ()
        self._marked: Collection[int] = ()
        self._cursor: int | None = None

    def show_risks(self, risks: Sequence[float | None]) -> None:
        self._risks = risks
        self.repaint()

    def show_leads(self, leads: Sequence[int]) -> None:
        self._leads = leads
        self.repaint()

    def mark(self, moves: Collection[int], cursor: int | None) -> None:
        self._marked = moves
        self._cursor = cursor
        self.repaint()

    def _spans(self, width: int) -> list[range]:
        return spans(len(self._leads or self._risks), width - AXIS_WIDTH, self._widest)

    def paint(self, width: int, height: int) -> Lines:
        style = self.look
        top = [heading("The lead" if self._leads else "Risk", width, style, "move by move")]
        if self._cursor is not None:
            top.append(self._marks(width))
        size = width, height - len(top)
        if size[1] < _LEAST_HEIGHT or not (self._leads or self._risks):
            return []
        if self._leads:
            return top + draw_lead(self._leads, size, style, self._widest)
        shown = len(self._risks) * self._widest if self._widest else width
        size = min(width, AXIS_WIDTH + shown), size[1]
        return top + draw_bars(self._risks, size, RISK_SCALE, style, stressed=self._marked)

    def _marks(self, width: int) -> Line:
        line = [gap(AXIS_WIDTH)]
        previous = range(0)
        cursor = min(self._cursor or 0, len(self._leads or self._risks) - 1)
        for span in self._spans(width):
            is_marked = span != previous and any(index in span for index in self._marked)
            if span != previous and cursor in span:
                line.append(styled("▼" if is_marked else "│", bold=True))
            else:
                line.append(styled("▼" if is_marked else " ", self.look.warning))
            previous = span
        return line

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._scrub(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._scrub(event)

    def _scrub(self, event: events.MouseEvent) -> None:
        """To the column's marked move, if it has one."""
        columns = self._spans(self.size.width)
        if event.button == 1 and columns:
            span = columns[max(0, min(event.x - AXIS_WIDTH, len(columns) - 1))]
            marked = (index for index in self._marked if index in span)
            self.post_message(self.Scrubbed(next(marked, span[-1])))
