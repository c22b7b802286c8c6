"""The solver's editor: copy in a board and a hand from elsewhere, and follow the plan."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.geometry import Offset, Size

from ai.analysis.verdict import Advice
from tilegame.engine import rules
from tilegame.engine.bitboard import (
    CELL_COUNT,
    SIZE,
    board_from_rows,
    cells_from,
    complement,
    contains,
    union,
    without,
)
from tilegame.engine.notation import line_names
from tilegame.engine.pieces import Piece
from tilegame.engine.position import Position, check_no_full_line
from tilegame.engine.rules import SLOTS
from tilegame.errors import TilegameError
from tilegame.io.board_text import read_rows
from tilegame.render.board import BoardPicture, board_size, cell_at, largest_scale
from tilegame.render.hand import draw_slots, slot_size
from tilegame.render.lines import Line, Lines, side_by_side, styled, wrapped
from tilegame.render.plan import plan_in_words
from tilegame.storage import progress
from tilegame.storage.write_queue import Write
from tilegame.tui.context import Context
from tilegame.tui.keymap import bindings
from tilegame.tui.screens.base import GameScreen, KeyHint, hint
from tilegame.tui.widgets import piece_picker

if TYPE_CHECKING:
    from ai.analysis.coach import Solver


class SolveScreen(GameScreen):
    KEY_CONTEXT = "solve"
    BINDINGS = bindings("solve")
    ABOUT = """Paste a board, drag over its cells, or type it row by row: x for a filled cell, . \
for an empty one, and / to end a row early. For a crowded board, mark the empty cells and invert \
it. Then click three pieces; a click on the hand takes one out.
The letters show the order of the best plan. Apply it, and enter the next hand. The board is kept \
when you quit."""
    PALETTE_ACTIONS = ("apply", "invert", "clear", "undo")
    LEAST_SIZE = 60, 23

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.position = context.storage.ask(progress.solver_board, Position())
        self.advice: Advice | None = None
        self.board, self.hand = self.canvas(self._paint_board), self.canvas(self._paint_hand)
        self.picker, self.gallery = piece_picker.PiecePicker(), self.canvas(self._paint_gallery)
        self._side = Vertical(self.hand, self.gallery, self.canvas(self._paint_status), id="side")
        self.scale, self._adviser, self._problem = 1, self.worker(), ""
        self._earlier: list[Position] = []
        self._cell, self._on_board, self._steps_played = 0, True, 0
        self._following = False
        """The hand is all entered, so choosing plays the plan's next move."""
        self._painting: bool | None = None
        self._typed_cells = 0
        """Since the cursor was last moved, so that / or Enter after a full row only ends it."""

    def parts(self) -> ComposeResult:
        yield from (self.board, self._side)

    def on_mount(self) -> None:
        self._adviser.start(
            lambda: self._solver.advise(Position(hand=1)), lambda _: self._set(self.position)
        )

    @cached_property
    def _solver(self) -> "Solver":
        from ai.analysis.coach import Solver

        return Solver()

    def fit(self, room: Size) -> None:
        self.scale = largest_scale(room.width - piece_picker.WIDTH - 1, room.height)
        width, height = board_size(self.scale)
        self.board.resize(width, height)
        self.hand.resize(None, slot_size(1)[1])
        self.gallery.resize(None, piece_picker.HEIGHT)
        self._side.styles.width = piece_picker.WIDTH
        self._side.styles.height = max(height, min(room.height, 22))

    def heading(self) -> tuple[str, Line]:
        return "Solver", [styled("Points ", self.style.muted), styled(f"{self.position.score:,}")]

    def key_hints(self) -> list[KeyHint]:
        return [
            *[hint("back")] * self.can_go_back,
            hint("pieces" if self._on_board else "board", "next"),
            hint("fill" if self._on_board else "step" if self._following else "add", "choose"),
            *([hint("apply")] if self.advice else [hint("invert"), hint("clear")]),
            hint("undo"),
        ]

    def _paint_board(self, _: Size) -> Lines:
        picture = BoardPicture(self.position, self.style)
        picture.plan(self.advice.moves if self.advice else [], self._steps_played)
        if not self._on_board:
            return picture.draw_labelled(self.scale)
        return picture.cursor(self._cell).draw_labelled(self.scale, "", self.style.accent)

    def _paint_hand(self, _: Size) -> Lines:
        return side_by_side(draw_slots(self.position, self.style))

    def _paint_gallery(self, _: Size) -> Lines:
        return self.picker.draw(self.style, active=not (self._on_board or self._following))

    def _paint_status(self, size: Size) -> Lines:
        width, style, advice = size.width, self.style, self.advice
        if self._problem:
            return wrapped(self._problem, width, style.bad)
        if not self.position.hand:
            task = (
                "Paste, drag or type (x . /) the board. Then pick the"
                if self._on_board
                else "Pick the next"
            )
            return wrapped(f"{task} three pieces of your hand.", width, style.muted)
        if not advice:
            return wrapped("Thinking… The first time takes a few seconds.", width, style.muted)
        steps = plan_in_words(self.position, advice.moves, self._steps_played)
        lines = wrapped(
            "The hand cannot be placed in full." * (not advice.complete), width, style.bad, True
        )
        whole = wrapped("\n".join(steps), width)
        return lines + (
            whole
            if len(lines + whole) <= size.height
            else [[styled(s.partition(",")[0])] for s in steps]
        )

    def _change(self, position: Position) -> None:
        if position != self.position:
            self._earlier.append(self.position)
            self._set(position)

    def _set(self, position: Position) -> None:
        if position != self.position:
            write = Write("the solver's board", lambda g: progress.save_solver_board(g, position))
            self.context.storage.write("solver", write)
        self.position, self.advice, self._problem, self._steps_played = position, None, "", 0
        self._following = all(position.pieces) or (self._following and bool(position.hand))
        self._adviser.cancel()
        try:
            check_no_full_line(position.board)
        except TilegameError:
            line = line_names(position.board)[0]
            self._problem = f"All of {line} is filled, but a full line would have cleared."
        if position.hand and not self._problem:
            self._adviser.start(lambda: self._solver.advise(position), self._advised)

    def _advised(self, advice: Advice) -> None:
        self.advice = advice
        self.redraw()

    def _fill(self, cells: Iterable[int], filled: bool) -> None:
        change, paint = union if filled else without, bytearray(self.position.piece_ids)
        for cell in (cells := list(cells)):
            paint[cell] = 0
        board = change(self.position.board, cells_from(cells))
        if board != self.position.board:
            self._change(self.position._replace(board=board, paint=int.from_bytes(paint, "little")))

    def _add(self, piece: Piece) -> None:
        if None in self.position.pieces:
            hand = rules.fill_slot(self.position.hand, self.position.pieces.index(None), piece.id)
            self._following = False
            self._change(self.position._replace(hand=hand))

    def _remove(self, slot: int) -> None:
        self._following = False
        self._change(self.position._replace(hand=rules.empty_slot(self.position.hand, slot)))

    def _play(self, count: int) -> None:
        advice, position = self.advice, self.position
        if advice and advice.moves:
            for move in advice.moves[:count]:
                position = position.after(move)
            played = self._steps_played + count
            self._change(position)
            self._on_board = False
            if position.hand:  # keep to the plan that the user has seen
                self._adviser.cancel()
                self.advice, self._steps_played = (
                    advice._replace(moves=advice.moves[count:]),
                    played,
                )

    def _move(self, down: int, across: int) -> None:
        if self._on_board:
            row, col = divmod(self._cell, SIZE)
            self._cell, self._typed_cells = (row + down) % SIZE * SIZE + (col + across) % SIZE, 0
        else:
            self.picker.move(down, across)

    def _type(self, count: int, filled: bool) -> None:
        self._on_board, self._typed_cells = True, self._typed_cells + count
        self._fill(range(self._cell, self._cell + count), filled)
        self._cell = (self._cell + count) % CELL_COUNT

    def _cell_under(self, pointer: Offset) -> int | None:
        row, col = cell_at(*(pointer - self.board.region.offset), self.scale)
        return row * SIZE + col if 0 <= row < SIZE and 0 <= col < SIZE else None

    def take_input(self, event: events.Event) -> bool:
        if not isinstance(event, events.Paste):
            return super().take_input(event)
        try:
            self._change(Position(board_from_rows(read_rows(event.text)), self.position.hand))
            self._on_board = False
        except TilegameError as error:
            self.context.notify(f"That was not pasted: {error}.")
        self.redraw()
        return True

    def pressed(self, pointer: Offset) -> None:
        self._painting, self._typed_cells = None, 0
        if (cell := self._cell_under(pointer)) is not None:
            self._cell, self._on_board = cell, True
            self._painting = not contains(self.position.board, cell)
            self._fill([cell], self._painting)
        elif piece := self.picker.piece_at(pointer - self.gallery.region.offset):
            self.picker.piece, self._on_board = piece, False
            self._add(piece)
        elif (point := self.hand.local(pointer)) is not None:
            self._remove(point.x // slot_size(1)[0])

    def moved(self, pointer: Offset, dragging: bool) -> bool:
        """A fast drag reports only some of the cells that it crosses, so the line is filled in."""
        if not dragging or self._painting is None:
            return False
        end = (
            max(0, min(n, SIZE - 1))
            for n in cell_at(*(pointer - self.board.region.offset), self.scale)
        )
        (row, col), (last_row, last_col) = divmod(self._cell, SIZE), end
        steps = max(1, abs(last_row - row), abs(last_col - col))
        shares = [step / steps for step in range(steps + 1)]
        line = [
            round(row + s * (last_row - row)) * SIZE + round(col + s * (last_col - col))
            for s in shares
        ]
        self._cell = line[-1]
        self._fill(line, self._painting)
        return True

    def released(self, pointer: Offset) -> None:
        self.moved(pointer, True)
        self._painting = None

    def action_type_filled(self) -> None:
        self._type(1, True)

    def action_type_empty(self) -> None:
        self._type(1, False)

    @property
    def _has_typed_a_row(self) -> bool:
        return self._typed_cells > 0 and self._cell % SIZE == 0

    def action_type_row(self) -> None:
        if not self._has_typed_a_row:
            self._type(SIZE - self._cell % SIZE, False)
        self._typed_cells = 0

    def action_invert(self) -> None:
        self._change(self.position._replace(board=complement(self.position.board), paint=0))

    def action_left(self) -> None:
        self._move(0, -1)

    def action_right(self) -> None:
        self._move(0, 1)

    def action_up(self) -> None:
        self._move(-1, 0)

    def action_down(self) -> None:
        self._move(1, 0)

    def action_next(self) -> None:
        self._on_board = not self._on_board

    def action_choose(self) -> None:
        if self._on_board and self._has_typed_a_row:
            self.action_type_row()  # it is the end of a line
        elif self._on_board:
            self._fill([self._cell], not contains(self.position.board, self._cell))
        elif self._following:
            self._play(1)
        else:
            self._add(self.picker.piece)

    def action_apply(self) -> None:
        self._play(SLOTS)

    def action_take_back(self) -> None:
        if held := [slot for slot, piece in enumerate(self.position.pieces) if piece]:
            self._remove(held[-1])

    def action_clear(self) -> None:
        self._on_board = True
        self._change(Position())

    def action_undo(self) -> None:
        if self._earlier:
            self._following = False
            self._set(self._earlier.pop())
