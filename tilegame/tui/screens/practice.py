"""Learn from your mistakes: each position where you went wrong, with the answer hidden."""

from functools import cache, partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from ai.analysis.review import Review, new_coach
from ai.analysis.verdict import Verdict
from tilegame.engine.bitboard import NO_CELLS, Bitboard
from tilegame.engine.duel import other_side
from tilegame.engine.game import Step
from tilegame.engine.notation import describe
from tilegame.engine.position import Move, Position
from tilegame.render.lines import Line, heading, spread, styled
from tilegame.render.style import Tone
from tilegame.tui import verdicts
from tilegame.tui.context import Context
from tilegame.tui.keymap import EVERYWHERE, bind
from tilegame.tui.screens.base import GameScreen
from tilegame.tui.widgets.board import Board, BoardView
from tilegame.tui.widgets.hand import Hand
from tilegame.tui.widgets.note import Note, Paragraph
from tilegame.tui.widgets.play_area import PLACING_HELP, PlayArea
from tilegame.tui.widgets.row_list import RowList

_HELP = """\
These are your mistakes, your blunders and your worst inaccuracies. Place one piece, and the coach \
grades it at once. Any good move counts, and not only the best."""


class PracticeScreen(GameScreen):
    KEY_CONTEXT = "puzzle"
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("restart", "again"),
        bind("undo", action="restart"),
        bind("answer", "best"),
        bind("next_puzzle", "next", "next"),
        bind("choose", action="go_on"),
        bind("back", "back"),
        *EVERYWHERE,
    ]
    PALETTE_ACTIONS = ("restart", "answer", "next_puzzle")
    AUTO_FOCUS = "PlayArea"
    LEAST_SIZE = 80, 23

    def __init__(self, context: Context, review: Review, model: Path | None = None) -> None:
        super().__init__(context)
        self._review = review
        self._errors = review.errors
        self._number = 0
        self._mended: set[int] = set()
        self._seen: set[int] = set()
        """Those whose best move has been shown."""
        self._went_wrong = False
        self._coach = cache(partial(new_coach, review.session, model))
        self._judge = self.worker()
        self.board = Board(context)
        self.hand = Hand(context)
        self.other_hand = Hand(context, player=1)
        self.note = Note(context, id="comment")
        self.list = RowList(context, self._draw_error, self._draw_header)
        shares_board = review.session.second_players_tiles(0) is not None
        self.set_class(shares_board, "-two-hands")
        hands = (self.other_hand, self.hand) if shares_board else (self.hand,)
        self.area = PlayArea(self.board, *hands, self.note, self.list, gives_nothing_away=True)

    def body(self) -> ComposeResult:
        yield self.area

    def about(self) -> str:
        return f"{_HELP}\n{PLACING_HELP}"

    def on_mount(self) -> None:
        self.action_restart()

    @property
    def _index(self) -> int:
        return self._errors[self._number]

    @property
    def position(self) -> Position:
        return self._review.game.position_after(self._index)

    def _show_board(
        self, ghost: Move | None, outlined: Bitboard, foot: str, frame: Tone = "plain"
    ) -> None:
        session = self._review.session
        tiles = session.second_players_tiles(self._index)
        mover = session.game.player_of(self._index)
        self.board.show(
            BoardView(
                self.position, tiles, mover, ghost=ghost, outlined=outlined, foot=foot, frame=frame
            )
        )
        self.list.show(len(self._errors), self._number)
        count = len(self._errors)
        self.title_bar.show(
            f"Learn from your mistakes · {self._number + 1} of {count}",
            f"{len(self._mended)} mended",
        )

    def action_restart(self) -> None:
        game = self._review.game
        position = self.position
        names = self._review.session.names
        mover = game.player_of(self._index)
        self._judge.cancel()
        self._show_board(None, NO_CELLS, f"Move {self._index + 1:,}")
        self.hand.show(position)
        if len(names) > 1:
            self.other_hand.show(other_side(position), names[1 - mover])
        self.note.show(*self._question())
        self.area.offer(position, self.hand)

    def _question(self) -> list[Paragraph]:
        game = self._review.game
        name = self._review.session.names[game.player_of(self._index)]
        played = f"{name} played the {describe(self.position, game.move_at(self._index))}."
        return [Paragraph(played), Paragraph("Find a better move.", "accent", bold=True)]

    def on_play_area_refused(self, message: PlayArea.Refused) -> None:
        self.note.show(*self._question(), Paragraph(message.reason, "warning"))

    def on_play_area_placed(self, message: PlayArea.Placed) -> None:
        move = message.move
        step = Step(self.position, move, self.position.after(move))
        self._went_wrong = False
        self._show_board(move, NO_CELLS, "Your try")
        self._judge.start(lambda: self._coach().verdict(step), partial(self._graded, move))

    def _graded(self, move: Move, verdict: Verdict) -> None:
        label = self.context.keymap.label
        self._went_wrong = verdict.is_error
        self.area.close()
        if verdict.is_error:
            onward = f"{label('choose')} tries again, and {label('answer')} shows the best move."
            # The reason would often point at the answer.
            verdict = verdict._replace(reason=None)
        else:
            onward = self._onward()
            if self._index not in self._seen:
                self._mended.add(self._index)
        self._show_board(move, NO_CELLS, "Your try", verdicts.TONES[verdict.grade])
        self.note.show(*verdicts.on_move(self.position, move, verdict), Paragraph(onward, "muted"))

    def _onward(self) -> str:
        key = self.context.keymap.label("choose")
        if self._number + 1 == len(self._errors):
            return f"That was the last. {key} returns to the review."
        return f"{key} goes on to the next."

    def action_answer(self) -> None:
        verdict = self._review.verdicts[self._index]
        played = self._review.game.move_at(self._index)
        self._judge.cancel()
        self._seen.add(self._index)
        self._went_wrong = False
        self.area.close()
        self._show_board(
            verdict.best_move,
            verdict.reason.cells if verdict.reason else NO_CELLS,
            "Best move",
            "good",
        )
        self.hand.pick(verdict.best_move.slot)
        why = ""
        if verdict.reason:
            why = f"The {describe(self.position, played)} {verdict.reason.text}."
        better = verdicts.on_better(self.position, verdict)
        self.note.show(*better, Paragraph(why), Paragraph(self._onward(), "muted"))

    def action_go_on(self) -> None:
        if self._went_wrong:
            self.action_restart()
        else:
            self.action_next()

    def action_next(self) -> None:
        if self._number + 1 == len(self._errors):
            self.dismiss()
        else:
            self._number += 1
            self.action_restart()

    def on_row_list_chosen(self, message: RowList.Chosen) -> None:
        self._number = message.index
        self.action_restart()

    def _draw_header(self, width: int) -> Line:
        return heading("Your errors", width, self.context.style)

    def _draw_error(self, number: int, width: int) -> Line:
        style = self.context.style
        index = self._errors[number]
        grade = self._review.verdicts[index].grade
        left = [styled(f"Move {index + 1:,}: "), styled(grade, style.tone(verdicts.TONES[grade]))]
        if index in self._mended:
            return spread(left, [styled("✓ mended", style.good)], width)
        return spread(left, [styled("shown" if index in self._seen else "", style.muted)], width)
