"""The base of the widgets that draw their own lines. Only the lines that change are sent again."""

from functools import lru_cache
from itertools import zip_longest

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from tilegame.render.lines import Lines, fitted
from tilegame.render.style import RenderStyle
from tilegame.tui.context import Context


class Canvas(Widget):
    def __init__(self, context: Context, id: str | None = None) -> None:
        super().__init__(id=id)
        self.context = context
        self.auto_links = False
        self._lines: Lines = []
        self._painted_for = Size()
        self._is_stale = False
        self._own_style = Style()

    def paint(self, width: int, height: int) -> Lines:
        raise NotImplementedError

    @property
    def look(self) -> RenderStyle:
        return self.context.style

    def repaint(self) -> None:
        """Several changes in one turn of the event loop are painted once."""
        if not self._is_stale and self._painted_for:
            self._is_stale = True
            self.call_next(self._paint_changes)

    def _paint_changes(self) -> None:
        self._is_stale = False
        old = self._lines
        self._lines = self.paint(*self._painted_for)
        pairs = zip_longest(old, self._lines)
        changed = [y for y, (before, now) in enumerate(pairs) if before != now]
        if changed:
            rows = changed[-1] - changed[0] + 1
            self.refresh(Region(0, changed[0], self._painted_for.width, rows))

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.size != self._painted_for:
            self._painted_for = self.size
            self._lines = self.paint(*self.size) if self.size else []
        self._own_style = self.rich_style  # too slow to look up for each line
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = self._lines[y] if y < len(self._lines) else []
        return _strip(tuple(line), self._painted_for.width, self._own_style)


@lru_cache(maxsize=256)
def _strip(line: tuple[Segment, ...], width: int, style: Style) -> Strip:
    """A row that a piece has passed over goes back to what it was, so rows often come again."""
    return Strip(Segment.apply_style(fitted(list(line), width), style), width)
