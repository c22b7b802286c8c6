"""A game from start to end, as a graph that can be scrubbed: its risk, or else its lead."""

import math
from itertools import pairwise

from textual.geometry import Size

from ai.analysis.review import Review
from tilegame.render.charts import draw_bars, draw_lead
from tilegame.render.lines import Lines, styled
from tilegame.render.style import RenderStyle
from tilegame.tui.widgets.risk_gauge import risk_share


class ReviewGraph:
    def __init__(self, review: Review) -> None:
        self._review, self._moves, self._width = review, len(review.game.actions), 1
        self.leads = review.leads()
        self._peaks: list[float] = []

    def move_at(self, column: int) -> int:
        """The column's marked move, if it has one, and otherwise its last."""
        marked = (index for index in self._review.worst_moves if self._column_of(index) == column)
        return next(marked, self._first_move_in(column + 1) - 1)

    def draw(self, index: int, size: Size, style: RenderStyle) -> Lines:
        (width, height), review = size, self._review
        if width != self._width:
            self._width, self._peaks = width, []
        cursor, worst = self._column_of(index), set(map(self._column_of, review.worst_moves))
        if self.leads:
            last = (min(self._first_move_in(n + 1), len(self.leads)) - 1 for n in range(width))
            bars, subject = (
                draw_lead([self.leads[n] for n in last], width, height - 2, style),
                "The lead",
            )
        else:
            shares = list(map(risk_share, self._column_peaks()))
            colours = [style.warning if n in worst else style.accent for n in range(len(shares))]
            bars, subject = draw_bars(shares, colours, height - 2), "Risk, 0.1% to 100%,"
        marks = [styled("▼" if n in worst else " ", style.warning) for n in range(width)]
        marks[cursor] = styled("▼" if cursor in worst else "│", bold=True)
        state = "click to jump" if review.done else f"judged {len(review.verdicts):,}"
        return [
            marks,
            *bars,
            [styled(f"{subject} after each move · ▼ worst moves · {state}", style.muted)],
        ]

    def _column_of(self, index: int) -> int:
        return min(index * self._width // max(1, self._moves), self._width - 1)

    def _first_move_in(self, column: int) -> int:
        return math.ceil(column * self._moves / self._width)

    def _column_peaks(self) -> list[float]:
        """The highest risk among each column's moves, as far as they are judged."""
        verdicts = self._review.verdicts
        for start, end in pairwise(
            map(self._first_move_in, range(len(self._peaks), self._width + 1))
        ):
            if not 0 < end <= len(verdicts):
                break
            # In a short game, several columns show the same move.
            self._peaks.append(max(v.risk or 0 for v in verdicts[min(start, end - 1) : end]))
        return self._peaks
