"""One agent at play, with all that can be said about it."""

from functools import partial

from ai.evaluation.race import Snapshot
from tilegame.engine.bitboard import NO_CELLS
from tilegame.render import thoughts
from tilegame.render.digits import draw_number
from tilegame.render.lines import Lines, side_by_side, styled, width_of, wrapped
from tilegame.render.style import RenderStyle
from tilegame.tui.context import Context
from tilegame.tui.widgets.agent_card import heat_for_one_piece
from tilegame.tui.widgets.board import Board, BoardView
from tilegame.tui.widgets.board_layout import BoardLayout
from tilegame.tui.widgets.chart import Chart, GameChart
from tilegame.tui.widgets.hand import Hand
from tilegame.tui.workers.commentary import RaceFrame


class LoneAgent(BoardLayout):
    def __init__(self, context: Context) -> None:
        self._hand = Hand(context)
        self._score = Chart(context, id="score")
        self._thoughts = Chart(context, id="thoughts")
        self._choices = Chart(context, id="choices")
        self._means = Chart(context, id="means")
        self._risks = GameChart(context)
        self._games = Chart(context, id="games")
        charts = self._thoughts, self._choices, self._means, self._risks, self._games
        super().__init__(Board(context), self._hand, self._score, *charts)

    def show(self, frame: RaceFrame, heat_piece: int | None) -> None:
        [snapshot] = frame.snapshots
        view = _view(snapshot, heat_piece)
        step = snapshot.last_step
        if step and step.after != self.board.view.position:
            self.board.celebrate(step)
        self.board.show(view)
        self.set_class(snapshot.explanation.bandit is not None, "-bandit")
        self._hand.show(snapshot.position)
        self._hand.pick(next(iter(view.heat)).slot if view.heat else None)
        self._score.show(partial(_draw_score, snapshot))
        self._thoughts.show(partial(thoughts.draw_thoughts, snapshot))
        self._choices.show(partial(thoughts.draw_choices, frame.bandit_history))
        self._means.show(partial(thoughts.draw_means, frame.bandit_history))
        self._risks.show_risks(frame.risks)
        self._games.show(partial(thoughts.draw_games, snapshot, frame.baselines))


def _view(snapshot: Snapshot, heat_piece: int | None) -> BoardView:
    position = snapshot.position
    stage = "game over" if position.over else f"round {position.round:,}"
    foot = f"{snapshot.name} · {stage}"
    if heat_piece is None:
        step = snapshot.last_step
        return BoardView(
            position, latest=step.before.covered_by(step.move) if step else NO_CELLS, foot=foot
        )
    heat = heat_for_one_piece(snapshot, heat_piece)
    if heat:
        piece = position.piece(next(iter(heat)).slot).plain_name
        return BoardView(position, heat=heat, foot=f"Where it wants the {piece}: 9 is best")
    return BoardView(position, plan=snapshot.explanation.plan or (), foot=foot)


def _draw_score(snapshot: Snapshot, size: tuple[int, int], style: RenderStyle) -> Lines:
    number = draw_number(snapshot.position.score, style.text, style)
    width = size[0] - width_of(number) - 1
    caption = wrapped(thoughts.record_line(snapshot), width, style.muted)
    if len(caption) < len(number):
        caption.insert(0, [styled(snapshot.source or snapshot.name, style.accent)])
    return side_by_side([number, caption], 1)
