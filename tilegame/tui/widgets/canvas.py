"""A widget that shows ready-made lines, and repaints only those that changed."""

from itertools import zip_longest

from rich.text import Text
from textual.geometry import Offset, Region
from textual.strip import Strip
from textual.widget import Widget

from tilegame.render.lines import Lines, fitted


class Canvas(Widget):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.lines: Lines = []
        self.area = Region()

    def put(self, x: int, y: int, width: int, height: int) -> None:
        """Boards come in whole steps of scale, so screens work out their own geometry."""
        self.area = Region(x, y, max(0, width), max(0, height))
        self.styles.offset = x, y
        self.styles.width, self.styles.height = self.area.size

    def local(self, point: Offset) -> Offset | None:
        """A point of the screen, from this widget's corner; None if it lies outside."""
        return point - self.area.offset if self.area.contains_point(point) else None

    def draw(self, lines: Lines) -> None:
        changed = [y for y, (old, new) in enumerate(zip_longest(self.lines, lines)) if old != new]
        self.lines = lines
        if changed:
            self.refresh(Region(0, changed[0], self.area.width, changed[-1] - changed[0] + 1))

    def wrap(self, text: str, colour: str | None = None, bold: bool = False) -> Lines:
        """Plain text, broken to this widget's width."""
        console, style = self.app.console, f"{'bold ' if bold else ''}{colour or 'none'}"
        rows = Text(text).wrap(console, max(1, self.area.width))
        return [list(Text.assemble((row.plain, style)).render(console)) for row in rows]

    def render_line(self, y: int) -> Strip:
        line = fitted(self.lines[y] if y < len(self.lines) else [], self.size.width)
        return Strip(line, self.size.width).apply_style(self.rich_style)
