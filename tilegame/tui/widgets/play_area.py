"""A board on which a person places the pieces of a hand, by keys or by mouse."""

from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.geometry import Offset
from textual.message import Message
from textual.widget import Widget

from tilegame.engine.bitboard import SIZE
from tilegame.engine.position import Move, Position
from tilegame.tui.keymap import bind, group
from tilegame.tui.widgets.board import Board, is_on_board
from tilegame.tui.widgets.board_layout import BoardLayout
from tilegame.tui.widgets.cursor import PieceCursor
from tilegame.tui.widgets.hand import Hand

PLACING_HELP = """\
Drag a piece to the board, or click it and then the board. Hollow tiles show where it lands, × \
that it does not fit, and ◆ the lines it would clear. Rows are A to J and columns 1 to 10; advice \
names the first cell that a piece covers."""
_MOVE = group("move")
_PICK = group("pick")
_DRAG_SLACK = 2
"""How many cells a drag may overshoot the board by."""


class PlayArea(BoardLayout, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("left", action="nudge(0, -1)", group=_MOVE),
        bind("down", action="nudge(1, 0)", group=_MOVE),
        bind("up", action="nudge(-1, 0)", group=_MOVE),
        bind("right", action="nudge(0, 1)", group=_MOVE),
        bind("far_left", action=f"nudge(0, -{SIZE})"),
        bind("far_right", action=f"nudge(0, {SIZE})"),
        bind("far_up", action=f"nudge(-{SIZE}, 0)"),
        bind("far_down", action=f"nudge({SIZE}, 0)"),
        bind("pick_1", action="pick(0)", group=_PICK),
        bind("pick_2", action="pick(1)", group=_PICK),
        bind("pick_3", action="pick(2)", group=_PICK),
        bind("next", action="pick_next(1)"),
        bind("previous", action="pick_next(-1)"),
        bind("snug", label="snug", action="snug(1)"),
        bind("snug_back", action="snug(-1)"),
        bind("choose", "place"),
    ]

    @dataclass
    class Placed(Message):
        """The move is legal. The area waits until it is offered the next position."""

        move: Move

    @dataclass
    class Hovered(Message):
        move: Move | None

    @dataclass
    class Refused(Message):
        reason: str

    def __init__(self, board: Board, *panels: Widget, gives_nothing_away: bool = False) -> None:
        super().__init__(board, *panels)
        self.cursor = PieceCursor(gives_nothing_away)
        self._starts_clear = gives_nothing_away
        """The whole board can be read before a piece is picked up."""
        self._position = Position()
        self._hand: Hand | None = None
        """The hand being played, or None when it is no person's turn."""
        self._is_closed = False
        self._dragging = False
        self._by_mouse = False

    @property
    def may_place(self) -> bool:
        return self._hand is not None

    def offer(self, position: Position, hand: Hand) -> None:
        """Let a person place from this hand. A piece is picked for them unless they use the mouse.

        There, a stray click would place it.
        """
        self.end_turn()
        self._position = position
        self._hand = hand
        self._set_closed(False)
        if not (self._by_mouse or self._starts_clear):
            self.cursor.pick_next(position)
        self._show_cursor()

    def end_turn(self) -> None:
        self.put_down()
        if self._hand:
            self._hand.pick(None)
        self._hand = None

    def close(self) -> None:
        """There is nothing more to place, so its keys leave the footer."""
        self.end_turn()
        self._set_closed(True)

    def _set_closed(self, is_closed: bool) -> None:
        if is_closed != self._is_closed:
            self._is_closed = is_closed
            self.refresh_bindings()

    def hover(self, move: Move | None) -> None:
        self.cursor.set(move)
        self._show_cursor()

    def put_down(self) -> None:
        self._set_dragging(False)
        self.hover(None)

    def _show_cursor(self) -> None:
        move = self.cursor.move
        if self._hand:
            self._hand.pick(move.slot if move else None, shows_keys=True)
            if move != self.board.view.ghost:
                self.board.change(ghost=move)
                self.post_message(self.Hovered(move))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._is_closed

    def action_nudge(self, down: int, across: int) -> None:
        if self.may_place:
            self.cursor.nudge(self._position, down, across)
            self._show_cursor()

    def action_snug(self, direction: int) -> None:
        if self.may_place:
            self.cursor.step_snug(self._position, direction)
            self._show_cursor()

    def action_pick_next(self, direction: int) -> None:
        if self.may_place:
            self.cursor.pick_next(self._position, direction)
            self._show_cursor()

    def action_pick(self, slot: int) -> None:
        self._pick(slot)

    def action_choose(self) -> None:
        self._by_mouse = False
        if self.cursor.move:
            self._drop(self.cursor.move)
        else:
            self.action_pick_next(1)

    def _pick(self, slot: int) -> bool:
        piece = self._position.pieces[slot]
        if not self.may_place or piece is None:
            return False
        if not self.cursor.pick(self._position, slot):
            self.post_message(self.Refused(f"There is no room for the {piece.plain_name} yet."))
            return False
        self._show_cursor()
        return True

    def _drop(self, move: Move) -> None:
        if self._position.is_legal(move):
            self.end_turn()
            self.post_message(self.Placed(move))
        else:
            self.post_message(self.Refused("It does not fit there."))

    def _set_dragging(self, dragging: bool) -> None:
        if dragging != self._dragging:
            self._dragging = dragging
            self.capture_mouse(dragging)

    def on_hand_pressed(self, message: Hand.Pressed) -> None:
        if message.hand is self._hand:
            self._set_dragging(self._pick(message.slot))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1:
            self._set_dragging(self._follow(event.screen_offset, dragging=False))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._follow(event.screen_offset, dragging=event.button == 1)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        """Drag and drop and click-then-click both end here, so a piece is placed only once."""
        was_dragging = self._dragging
        self._set_dragging(False)
        if was_dragging and self._follow(event.screen_offset, dragging=True) and self.cursor.move:
            self._by_mouse = True
            self._drop(self.cursor.move)

    def _follow(self, pointer: Offset, dragging: bool) -> bool:
        """Bring the picked piece under the pointer. Returns whether that is over the board."""
        if not (self._hand and self.cursor.move) or self._hand.region.contains_point(pointer):
            return False
        row, col = self.board.cell_under(pointer)
        if not is_on_board(row, col, _DRAG_SLACK if dragging else 0):
            return False
        self.cursor.point_at(self._position, row, col)
        self._show_cursor()
        return True
