"""A board and a hand that the player places pieces on, by keys or by mouse."""

from collections.abc import Sequence

from textual import events
from textual.geometry import Offset

from tilegame.engine.bitboard import NO_CELLS, SIZE
from tilegame.engine.game import Step
from tilegame.engine.position import Move, Position
from tilegame.engine.rules import SLOTS
from tilegame.render.board import FLASH_FRAMES, BoardPicture, cell_at
from tilegame.render.hand import draw_slots, slot_size
from tilegame.render.lines import side_by_side
from tilegame.tui.screens.base import GameScreen
from tilegame.tui.widgets.canvas import Canvas
from tilegame.tui.widgets.cursor import PieceCursor

_FLASH_SECONDS = 0.06


class PlacingScreen(GameScreen):
    PLACE = "play"

    def __init__(self) -> None:
        super().__init__()
        self.board, self.hand = Canvas("board"), Canvas("hand")
        self.scale = self.hand_scale = 1
        self.cursor = PieceCursor()
        self.message = ""
        self._dragging = self._by_mouse = False
        self._flash_cells, self._flash_frames = NO_CELLS, 0

    @property
    def position(self) -> Position:
        raise NotImplementedError

    @property
    def may_place(self) -> bool:
        raise NotImplementedError

    def place(self, move: Move) -> None:
        """Play a legal move."""
        raise NotImplementedError

    def on_mount(self) -> None:
        self._flash_timer = self.set_interval(_FLASH_SECONDS, self._fade, pause=True)
        self.take_next_piece()

    def draw_table(self, plan: Sequence[Move] = (), foot: str = "") -> None:
        position, move = self.position, self.cursor.move
        picture = BoardPicture(position, self.style)
        if self._flash_frames:
            picture.flash(self._flash_cells, self._flash_frames)
        picture.plan(plan)
        if move:
            picture.ghost(move, "1" if plan and plan[0] == move else "+")
        self.board.draw(picture.draw(self.scale, foot=foot))
        labels = [self.tilegame.keymap.label(f"pick_{slot + 1}") for slot in range(SLOTS)]
        picked = move.slot if move else None
        self.hand.draw(
            side_by_side(draw_slots(position, self.style, picked, self.hand_scale, labels))
        )

    def take_next_piece(self) -> None:
        """Keys get the next piece at once. A mouse does not, or a stray click would place it."""
        self.cursor.set(None)
        if self.may_place and not self._by_mouse:
            self.cursor.pick_next(self.position)

    def celebrate(self, step: Step) -> None:
        cells, lines = step.before.lines_cleared_by(step.move)
        self.message = f"+{step.points}"
        if lines:
            self.message += f"  {lines} lines at once!" if lines > 1 else "  line cleared"
            if self.tilegame.settings.animations:
                self._flash_cells, self._flash_frames = cells, FLASH_FRAMES
                self._flash_timer.resume()

    def _fade(self) -> None:
        self._flash_frames = max(0, self._flash_frames - 1)
        if not self._flash_frames:
            self._flash_timer.pause()
        self.redraw()

    def _pick(self, slot: int) -> bool:
        piece = self.position.pieces[slot]
        if not self.may_place or piece is None:
            return False
        fits = self.cursor.pick(self.position, slot)
        self.message = "" if fits else f"There is no room for {piece} yet."
        return fits

    def _drop(self) -> None:
        move = self.cursor.move
        if move and self.position.is_legal(move):
            self.place(move)
        elif move:
            self.message = "It does not fit there."

    def _nudge(self, down: int, across: int) -> None:
        if self.may_place:
            self.cursor.nudge(self.position, down, across)

    def action_left(self) -> None:
        self._nudge(0, -1)

    def action_right(self) -> None:
        self._nudge(0, 1)

    def action_up(self) -> None:
        self._nudge(-1, 0)

    def action_down(self) -> None:
        self._nudge(1, 0)

    def action_pick_1(self) -> None:
        self._pick(0)

    def action_pick_2(self) -> None:
        self._pick(1)

    def action_pick_3(self) -> None:
        self._pick(2)

    def action_next(self, direction: int = 1) -> None:
        if self.may_place:
            self.cursor.pick_next(self.position, direction)

    def action_previous(self) -> None:
        self.action_next(-1)

    def action_choose(self) -> None:
        self._by_mouse = False
        if self.cursor.move:
            self._drop()
        else:
            self.action_next()

    def action_back(self) -> None:
        self.cursor.set(None)
        self._dragging = False

    def pressed(self, event: events.MouseDown) -> None:
        if (point := self.hand.local(event.screen_offset)) is not None:
            self._dragging = self._pick(point.x // slot_size(self.hand_scale)[0])
        else:
            self._dragging = self._follow(event.screen_offset)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        before = self.cursor.move
        if self.usable and self._follow(event.screen_offset) and self.cursor.move != before:
            self.redraw()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        """Drag and drop and click-then-click both end here, so a piece is placed only once."""
        dragging, self._dragging = self._dragging, False
        if dragging and self.usable and self._follow(event.screen_offset):
            self._by_mouse = True
            self._drop()
            self.redraw()

    def _follow(self, pointer: Offset) -> bool:
        """Bring the picked piece under the pointer, if that is over the board's cells."""
        row, col = cell_at(*(pointer - self.board.area.offset), self.scale)
        if not (self.cursor.move and 0 <= row < SIZE and 0 <= col < SIZE):
            return False
        self.cursor.point_at(self.position, row, col)
        return True
