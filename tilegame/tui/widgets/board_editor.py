"""A board whose cells are filled and emptied by keys, by typing or by dragging."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.geometry import clamp
from textual.message import Message

from tilegame.engine.bitboard import CELL_COUNT, SIZE, contains
from tilegame.tui.context import Context
from tilegame.tui.keymap import CURSOR_KEYS, bind
from tilegame.tui.widgets.board import Board, is_on_board


class BoardEditor(Board, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        *CURSOR_KEYS,
        bind("choose", "fill"),
    ]

    @dataclass
    class Filled(Message):
        cells: Sequence[int]
        filled: bool

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._cell = 0
        self._painting: bool | None = None
        """Whether the drag that is under way fills cells or empties them."""
        self._typed_cells = 0
        """Since the cursor was last moved, so that / or Enter after a full row only ends it."""

    def watch_has_focus(self, _: bool) -> None:
        self._go_to(self._cell)

    def _go_to(self, cell: int) -> None:
        self._cell = cell % CELL_COUNT
        if self.has_focus:
            self.change(cursor=self._cell, frame="accent")
        else:
            self.change(cursor=None, frame="plain")

    def _toggle(self) -> bool:
        filled = not contains(self.view.position.board, self._cell)
        self.post_message(self.Filled([self._cell], filled))
        return filled

    def action_move(self, down: int, across: int) -> None:
        row, col = divmod(self._cell, SIZE)
        self._typed_cells = 0
        self._go_to((row + down) % SIZE * SIZE + (col + across) % SIZE)

    def action_choose(self) -> None:
        if self._has_typed_a_row:
            self.end_row()
        else:
            self._toggle()

    def type_cells(self, count: int, filled: bool) -> None:
        self.focus()
        self.post_message(self.Filled(range(self._cell, self._cell + count), filled))
        self._typed_cells += count
        self._go_to(self._cell + count)

    @property
    def _has_typed_a_row(self) -> bool:
        return self._typed_cells > 0 and self._cell % SIZE == 0

    def end_row(self) -> None:
        if not self._has_typed_a_row:
            self.type_cells(SIZE - self._cell % SIZE, filled=False)
        self._typed_cells = 0

    def on_mouse_down(self, event: events.MouseDown) -> None:
        row, col = self.cell_under(event.screen_offset)
        if event.button == 1 and is_on_board(row, col):
            self._typed_cells = 0
            self._go_to(row * SIZE + col)
            self._painting = self._toggle()
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button == 1:
            self._drag_to(event)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self._drag_to(event)
        self._painting = None
        self.release_mouse()

    def _drag_to(self, event: events.MouseEvent) -> None:
        """A fast drag reports only some of the cells that it crosses, so the line is filled in."""
        if self._painting is None:
            return
        row, col = divmod(self._cell, SIZE)
        last_row, last_col = self.cell_under(event.screen_offset)
        down = clamp(last_row, 0, SIZE - 1) - row
        across = clamp(last_col, 0, SIZE - 1) - col
        steps = max(1, abs(down), abs(across))
        line = []
        for step in range(steps + 1):
            share = step / steps
            line.append(round(row + share * down) * SIZE + round(col + share * across))
        self._go_to(line[-1])
        self.post_message(self.Filled(line, self._painting))
