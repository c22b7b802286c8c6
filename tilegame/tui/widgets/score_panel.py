"""A solo game's score, its lines, and its pace against the player's best game."""

from tilegame.engine.notation import counted
from tilegame.modes.session import Session
from tilegame.render.charts import draw_gauge
from tilegame.render.digits import draw_number
from tilegame.render.lines import Line, Lines, side_by_side, styled
from tilegame.tui.context import Context
from tilegame.tui.widgets.canvas import Canvas


class ScorePanel(Canvas):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._score = 0
        self._moves = 0
        self._lines_cleared = 0
        self._best: Session | None = None

    def show(self, score: int, moves: int, lines: int) -> None:
        self._score = score
        self._moves = moves
        self._lines_cleared = lines
        self.repaint()

    def compare_with(self, best: Session | None) -> None:
        self._best = best
        self.repaint()

    @property
    def is_new_best(self) -> bool:
        return self._best is not None and self._score > self._best.scores[0] > 0

    def paint(self, width: int, height: int) -> Lines:
        style = self.look
        colour = style.warning if self.is_new_best else style.text
        figures = [
            [styled("★ new best" if self.is_new_best else "", colour, True)],
            [styled("points", style.muted)],
            [styled(counted(self._lines_cleared, "line"), style.muted)],
        ]
        number = draw_number(self._score, colour, style)
        return [*side_by_side([number, figures], 1), self._pace(width)]

    def _pace(self, width: int) -> Line:
        style = self.look
        if self._best is None or not self._best.scores[0]:
            return [styled("No best score of this kind yet.", style.muted)]
        best = self._best.scores[0]
        game = self._best.game
        lead = self._score - game.position_after(min(self._moves, len(game.actions))).score
        name = styled(f"Best {best:,} ", style.muted)
        pace = styled(f" pace {lead:+,}", style.good if lead >= 0 else style.muted)
        room = width - name.cell_length - pace.cell_length
        return [name, *draw_gauge(min(1, self._score / best), room, style.accent, style), pace]
