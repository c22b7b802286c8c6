"""A widget that shows ready-made lines, and repaints only those that changed."""

from collections.abc import Callable
from itertools import zip_longest

from textual.geometry import Offset, Region, Size
from textual.strip import Strip
from textual.widget import Widget

from tilegame.render.lines import Lines, fitted


class Canvas(Widget):
    def __init__(self, paint: Callable[[Size], Lines], id: str | None = None) -> None:
        super().__init__(id=id)
        self._paint, self._painted_for = paint, Size()
        self.lines: Lines = []

    def resize(self, width: int | None, height: int) -> None:
        self.styles.width, self.styles.height = width or "1fr", height

    def local(self, point: Offset) -> Offset | None:
        """A point of the screen, from this widget's corner; None if it lies outside."""
        return point - self.region.offset if self.region.contains_point(point) else None

    def update(self) -> None:
        if self._painted_for:
            old, self.lines = self.lines, self._paint(self._painted_for)
            changed = [y for y, (a, b) in enumerate(zip_longest(old, self.lines)) if a != b]
            if changed:
                self.refresh(
                    Region(0, changed[0], self._painted_for.width, changed[-1] - changed[0] + 1)
                )

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.size != self._painted_for:
            self._painted_for, self.lines = self.size, self._paint(self.size)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width = self._painted_for.width
        line = fitted(self.lines[y] if y < len(self.lines) else [], width)
        return Strip(line, width).apply_style(self.rich_style)
