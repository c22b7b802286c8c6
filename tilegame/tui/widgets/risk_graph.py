"""The risk after each move of a game, as bars that can be scrubbed."""

import math
from itertools import pairwise

from ai.analysis.review import Review
from tilegame.render.charts import draw_bars
from tilegame.render.lines import styled
from tilegame.render.style import RenderStyle
from tilegame.tui.widgets.canvas import Canvas

_LOWEST_RISK = 0.001


class RiskGraph(Canvas):
    def __init__(self, review: Review) -> None:
        super().__init__("graph")
        self._review, self._moves = review, len(review.game.actions)
        self._peaks: list[float] = []
        self._peaks_for = 0, 0

    def move_at(self, column: int) -> int:
        """The column's marked move, if it has one, and otherwise its last."""
        marked = (index for index in self._review.worst_moves if self._column_of(index) == column)
        return next(marked, self._first_move_in(column + 1) - 1)

    def show(self, index: int, style: RenderStyle) -> None:
        (width, height), judged = self.area.size, len(self._review.risks)
        peaks, cursor = self._column_peaks(), self._column_of(index)
        worst = set(map(self._column_of, self._review.worst_moves))
        shares = [max(0, 1 - math.log(risk) / math.log(_LOWEST_RISK)) for risk in peaks]
        colours = [
            style.text if column == cursor else style.warning if column in worst else style.accent
            for column in range(len(peaks))
        ]
        marks = "".join("▼" if column in worst else " " for column in range(width))
        state = "click or drag to scrub" if judged == self._moves else f"judged {judged:,}"
        axis = [styled("─" * cursor, style.faint), styled("▲"), styled("─" * width, style.faint)]
        caption = f"Risk after each move, 0.1% to 100% on a log scale · {state}"
        bars = draw_bars(shares, colours, height - 3)
        self.draw([[styled(marks, style.warning)], *bars, axis, [styled(caption, style.muted)]])

    def _column_of(self, index: int) -> int:
        return min(index * self.area.width // max(1, self._moves), self.area.width - 1)

    def _first_move_in(self, column: int) -> int:
        return math.ceil(column * self._moves / self.area.width)

    def _column_peaks(self) -> list[float]:
        """The highest risk among each column's moves, as far as they are judged."""
        width, risks = self.area.width, self._review.risks
        judged = len(risks)
        if self._peaks_for != (width, judged):
            starts = [self._first_move_in(column) for column in range(width + 1)]
            # In a short game, several columns show the same move.
            spans = [(min(start, end - 1), end) for start, end in pairwise(starts)]
            self._peaks = [max(risks[start:end]) for start, end in spans if 0 <= start < judged]
            self._peaks_for = width, judged
        return self._peaks
