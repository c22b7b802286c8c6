"""How a game ended: the same card in every mode."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ai.analysis.review import Review, Tally
from tilegame.engine.notation import counted
from tilegame.modes.session import Session
from tilegame.render.bars import draw_bars, draw_lead
from tilegame.render.lines import (
    HEAVY,
    Line,
    Lines,
    fitted,
    flowed,
    framed,
    gap,
    heading,
    link,
    styled,
)
from tilegame.render.risk import RISK_SCALE
from tilegame.render.style import Tone
from tilegame.storage.stats import Rank, RatingChange
from tilegame.tui.context import Context
from tilegame.tui.widgets.canvas import Canvas
from tilegame.tui.widgets.note import Paragraph, draw_paragraphs

_NAME_WIDTH = 12
_WIDEST_COLUMN = 14
_LEAST_CHART = 4
_TALLEST_CHART = 36


class Link(NamedTuple):
    action: str
    label: str


class ResultCard(Canvas):
    def __init__(self, context: Context, session: Session) -> None:
        super().__init__(context)
        self._session = session
        self._links: Sequence[Link] = ()
        self._notes: Sequence[Paragraph] = ()
        self._clears: list[list[int]] = []
        self._leads: list[int] = []
        self._rank: Rank | None = None
        self._rating: RatingChange | None = None
        self._review: Review | None = None

    def show(self, links: Sequence[Link]) -> None:
        session = self._session
        self._links = links
        self._clears = [session.clears(player) for player in range(len(session.names))]
        self._leads = session.leads()
        self.repaint()

    def show_standing(self, rank: Rank, rating: RatingChange | None) -> None:
        self._rank = rank
        self._rating = rating
        self.repaint()

    def show_review(self, review: Review) -> None:
        self._review = review
        self.repaint()

    def show_notes(self, *notes: Paragraph) -> None:
        self._notes = notes
        self.repaint()

    def paint(self, width: int, height: int) -> Lines:
        if not self._clears:
            return []
        style = self.look
        inside = width - 4
        tone: Tone = "bad" if self._session.outcome == "loss" else "warning"
        top = draw_paragraphs([Paragraph(self._session.ending, tone, bold=True)], inside, style)
        notes = draw_paragraphs([*self._standing(), *self._notes], inside, style)
        label = self.context.keymap.label
        links = flowed(
            [link(each.label, label(each.action), each.action, style) for each in self._links],
            inside,
        )

        sections = [top, self._table(inside), notes, links]
        spare = height - 2 - sum(map(len, sections))
        chart_height = min(spare - len(sections), _TALLEST_CHART)
        if chart_height > _LEAST_CHART:
            sections.insert(-1, self._chart(inside, chart_height))
        lines: Lines = []
        for section in filter(None, sections):
            if lines and spare >= len(sections) - 1:
                lines.append([])
            lines += section
        rows = [[gap(1), *fitted(line, inside), gap(1)] for line in lines[: height - 2]]
        return framed(rows, style.accent, styled("Result", style.accent, True), box=HEAVY)

    def _standing(self) -> list[Paragraph]:
        session = self._session
        if self._rating:
            _, before, after = self._rating
            change = f"Your rating: {before:,} → {after:,} ({after - before:+})"
            return [Paragraph(change, "accent", bold=True)]
        if session.opponent:
            if session.is_rated:
                return []
            return [Paragraph("Only a usual game against a level is rated.", "muted")]
        rank = self._rank
        if rank is None:
            return []
        if rank.games == 1:
            return [Paragraph("Your first game of this kind.", "muted")]
        if session.scores[0] > rank.best:
            return [Paragraph(f"★ A new best score! It was {rank.best:,}.", "warning", bold=True)]
        return [
            Paragraph(f"Rank {rank.place:,} of {counted(rank.games, 'game')}; best {rank.best:,}.")
        ]

    def _table(self, width: int) -> Lines:
        session = self._session
        rows: dict[str, Sequence[str]] = {}
        if len(session.names) > 1:
            rows[""] = session.names
        rows["Score"] = [f"{score:,}" for score in session.scores]
        rows["Lines"] = [f"{sum(clears):,}" for clears in self._clears]
        rows["Best clear"] = [counted(max(clears, default=0), "line") for clears in self._clears]
        rows["Accuracy"] = self._by_person(lambda tally: f"{tally.accuracy:.0f}%")
        rows["Played like"] = self._by_person(lambda tally: tally.played_like or "")
        column = min((width - _NAME_WIDTH) // len(session.names), _WIDEST_COLUMN)
        return [self._row(name, cells, column) for name, cells in rows.items()]

    def _by_person(self, figure: Callable[[Tally], str]) -> list[str]:
        cells = []
        for player in self._session.people:
            if self._review is None:
                cells.append("…")
            else:
                tally = self._review.tallies[player]
                cells.append("-" if tally.accuracy is None else figure(tally))
        return cells

    def _row(self, name: str, cells: Sequence[str], column: int) -> Line:
        line = [styled(name.ljust(_NAME_WIDTH), self.look.muted)]
        for player, cell in enumerate(cells):
            colour = None if name else self.look.player_colour(player)
            line.append(styled(cell[:column].rjust(column), colour, bold=True))
        return line

    def _chart(self, width: int, height: int) -> Lines:
        style = self.look
        size = width, height - 1
        if self._leads:
            return [
                heading("The lead", width, style, "move by move"),
                *draw_lead(self._leads, size, style),
            ]
        if self._review is None:
            return []
        risks = [verdict.risk for verdict in self._review.verdicts]
        bars = draw_bars(risks, size, RISK_SCALE, style, stressed=self._review.worst_moves)
        return [heading("Risk", width, style, "move by move"), *bars]
