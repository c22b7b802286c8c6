"""A row of keys and what they do. Each can be clicked too."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.geometry import Offset

from tilegame.render.lines import Line, styled, width_of
from tilegame.render.style import RenderStyle
from tilegame.tui.widgets.canvas import Canvas


class KeyHint(NamedTuple):
    keys: str
    meaning: str
    action: str | None = None


class KeyBar(Canvas):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self._spans: list[tuple[int, str | None]] = []

    def show(self, hints: Sequence[KeyHint], style: RenderStyle) -> None:
        """On a narrow bar the first hints go, since the last ones lead to all the rest."""
        parts: list[Line] = [
            [styled(f" {hint.keys}", style.accent, bold=True), styled(f" {hint.meaning} ")]
            for hint in hints
        ]
        widths = [width_of([part]) for part in parts]
        first = next(n for n in range(len(parts) + 1) if sum(widths[n:]) <= self.area.width + 1)
        self._spans = [
            (sum(widths[first : n + 1]), hints[n].action) for n in range(first, len(parts))
        ]
        self.draw([[segment for part in parts[first:] for segment in part]])

    def action_at(self, point: Offset) -> str | None:
        inside = self.local(point)
        if inside is None:
            return None
        return next((action for end, action in self._spans if inside.x < end), None)
