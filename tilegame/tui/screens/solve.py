"""The solver's editor: copy in a board and a hand from elsewhere, and follow the plan."""

from functools import cache, partial
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType

from ai.analysis.verdict import Advice
from tilegame.engine import rules
from tilegame.engine.bitboard import board_from_rows, cells_from, complement, union, without
from tilegame.engine.notation import line_names
from tilegame.engine.position import Position
from tilegame.errors import TilegameError
from tilegame.io.board_text import read_rows
from tilegame.render.plan import plan_in_words
from tilegame.storage import solver
from tilegame.storage.write_queue import Write
from tilegame.tui.context import Context
from tilegame.tui.keymap import EVERYWHERE, bind
from tilegame.tui.screens.base import GameScreen
from tilegame.tui.widgets.board_editor import BoardEditor
from tilegame.tui.widgets.board_layout import BoardLayout
from tilegame.tui.widgets.hand import Hand
from tilegame.tui.widgets.note import FIRST_TIME, Note, Paragraph
from tilegame.tui.widgets.piece_picker import PiecePicker

if TYPE_CHECKING:
    from ai.analysis.coach import Solver

_HELP = """\
Paste a board, drag over its cells, or type it row by row: x for a filled cell, . for an empty \
one, and / to end a row early. For a crowded board, mark the empty cells and invert it. Then click \
three pieces; a click on the hand takes one out.
The letters show the order of the best plan. Apply it, and enter the next hand. The board is kept \
when you quit."""


def _new_solver() -> "Solver":
    from ai.analysis.coach import Solver  # this loads Numba

    return Solver()


class SolveScreen(GameScreen):
    KEY_CONTEXT = "solve"
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("next", "switch", "switch"),
        bind("type_filled", action="type(True)"),
        bind("type_empty", action="type(False)"),
        bind("type_row"),
        bind("take_back"),
        bind("apply", "apply"),
        bind("invert", "invert"),
        bind("clear", "clear"),
        bind("undo"),
        bind("back"),
        *EVERYWHERE,
    ]
    PALETTE_ACTIONS = ("apply", "invert", "clear", "undo")
    AUTO_FOCUS = "BoardEditor"
    LEAST_SIZE = 60, 23

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.position = context.storage.ask(solver.solver_board, Position())
        self.advice: Advice | None = None
        self._earlier: list[Position] = []
        self._steps_played = 0
        self._is_following = False
        """The hand is all entered, so choosing plays the plan's next move."""
        self._solver = cache(_new_solver)
        self._adviser = self.worker()
        self.board = BoardEditor(context)
        self.hand = Hand(context)
        self.picker = PiecePicker(context)
        self.note = Note(context)

    def body(self) -> ComposeResult:
        yield BoardLayout(self.board, self.hand, self.picker, self.note)

    def about(self) -> str:
        return _HELP

    def on_mount(self) -> None:
        self._set(self.position)
        if not self.position.hand:  # so that it has compiled by the time that the hand is in
            self._adviser.start(lambda: self._solver().advise(Position(hand=1)), lambda _: None)

    # The position, and the plan for it.

    def _change(self, position: Position) -> None:
        if position != self.position:
            self._earlier.append(self.position)
            self._set(position)

    def _set(self, position: Position) -> None:
        if position != self.position:
            save = partial(solver.save_solver_board, position=position)
            self.context.storage.write("solver", Write("the solver's board", save))
        self.position = position
        self._is_following = all(position.pieces) or (self._is_following and bool(position.hand))
        self._show_plan(None)
        self._adviser.cancel()
        if position.hand and not line_names(position.board):
            self._adviser.start(lambda: self._solver().advise(position), self._show_plan)

    def _show_plan(self, advice: Advice | None, steps_played: int = 0) -> None:
        self.advice = advice
        self._steps_played = steps_played
        plan = advice.moves if advice else ()
        self.board.change(position=self.position, plan=plan, steps_played=steps_played)
        self.hand.show(self.position)
        self.title_bar.show("Solver", f"Points {self.position.score:,}")
        self._show_status()

    def on_descendant_focus(self) -> None:
        self._show_status()

    def _show_status(self) -> None:
        position = self.position
        advice = self.advice
        if full := line_names(position.board):
            self.note.show(
                Paragraph(f"All of {full[0]} is filled, but a full line would have cleared.", "bad")
            )
        elif not position.hand and self.picker.has_focus:
            self.note.show(Paragraph("Pick the next three pieces of your hand.", "muted"))
        elif not position.hand:
            task = "Paste, drag or type (x . /) the board. Then pick the three pieces of your hand."
            self.note.show(Paragraph(task, "muted"))
        elif advice is None:
            self.note.show(Paragraph(f"Thinking… {FIRST_TIME}", "muted"))
        else:
            steps = plan_in_words(position, advice.moves, self._steps_played)
            if self.has_class("-short"):
                steps = [step.partition(",")[0] for step in steps]
            warning = "" if advice.complete else "The hand cannot be placed in full."
            self.note.show(
                Paragraph(warning, "bad", bold=True),
                Paragraph("\n".join(steps), "accent", bold=True),
            )

    def _play(self, count: int) -> None:
        advice = self.advice
        if not (advice and advice.moves):
            return
        position = self.position
        for move in advice.moves[:count]:
            position = position.after(move)
        steps_played = self._steps_played + count
        self._change(position)
        self.picker.focus()
        if position.hand:  # keep to the plan that the user has seen
            self._adviser.cancel()
            self._show_plan(advice._replace(moves=advice.moves[count:]), steps_played)

    def action_apply(self) -> None:
        self._play(rules.SLOTS)

    def action_undo(self) -> None:
        if self._earlier:
            self._is_following = False
            self._set(self._earlier.pop())

    def action_switch(self) -> None:
        if self.board.has_focus:
            self.picker.focus()
        else:
            self.board.focus()

    # The board.

    def on_board_editor_filled(self, message: BoardEditor.Filled) -> None:
        change = union if message.filled else without
        board = change(self.position.board, cells_from(message.cells))
        paint = bytearray(self.position.piece_ids)
        for cell in message.cells:
            paint[cell] = 0
        if board != self.position.board:
            self._change(self.position._replace(board=board, paint=int.from_bytes(paint, "little")))

    def on_paste(self, event: events.Paste) -> None:
        try:
            board = board_from_rows(read_rows(event.text))
        except TilegameError as error:
            self.context.notify(f"That was not pasted: {error}.")
            return
        self._change(Position(board, self.position.hand))
        self.picker.focus()

    def action_type(self, filled: bool) -> None:
        self.board.type_cells(1, filled)

    def action_type_row(self) -> None:
        self.board.end_row()

    def action_invert(self) -> None:
        self._change(self.position._replace(board=complement(self.position.board), paint=0))

    def action_clear(self) -> None:
        self._change(Position())
        self.board.focus()

    # The hand.

    def on_piece_picker_chosen(self, message: PiecePicker.Chosen) -> None:
        pieces = self.position.pieces
        if self._is_following and not message.by_mouse:
            self._play(1)
        elif None in pieces:
            self._change_hand(
                rules.fill_slot(self.position.hand, pieces.index(None), message.piece.id)
            )

    def on_hand_pressed(self, message: Hand.Pressed) -> None:
        self._change_hand(rules.empty_slot(self.position.hand, message.slot))

    def action_take_back(self) -> None:
        held = [slot for slot, piece in enumerate(self.position.pieces) if piece]
        if held:
            self._change_hand(rules.empty_slot(self.position.hand, held[-1]))

    def _change_hand(self, hand: int) -> None:
        self._is_following = False
        self._change(self.position._replace(hand=hand))
