"""A board and a hand that the player places pieces on, by keys or by mouse."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.geometry import Offset, Size

from tilegame.engine.bitboard import NO_CELLS, SIZE
from tilegame.engine.game import Step
from tilegame.engine.position import Move, Position
from tilegame.engine.rules import SLOTS
from tilegame.render.board import FLASH_FRAMES, BoardPicture, board_size, cell_at, largest_scale
from tilegame.render.hand import draw_slots, slot_size
from tilegame.render.lines import Lines, side_by_side
from tilegame.tui.context import Context
from tilegame.tui.screens.base import GameScreen, KeyHint, hint
from tilegame.tui.widgets.cursor import PieceCursor

_FLASH_SECONDS = 0.05
_PICKS = "pick_1", "pick_2", "pick_3"
_CHEERS = {2: "DOUBLE", 3: "TRIPLE", 4: "FOUR LINES", 5: "FIVE LINES", 6: "SIX LINES"}
PLACING_HELP = """\
Drag a piece to the board, or click it and then the board. + shows where it lands, × that it does \
not fit, and ◆ the lines it would clear. Rows are A to J and columns 1 to 10; advice names the \
first cell that a piece covers."""


def cheer(lines: int) -> str:
    return f"★ {_CHEERS[lines]}! ★" if lines > 1 else "line cleared" * lines


class PlacingScreen(GameScreen):
    LEAST_SIZE = 60, 17

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.board, self.hand = (
            self.canvas(self._paint_board, "board"),
            self.canvas(self.paint_hand, "hand"),
        )
        self.side = Vertical(id="side")
        self.scale = self.hand_scale = 1
        self.cursor, self.message = PieceCursor(), ""
        self._dragging = self._by_mouse = False
        self._cleared, self._cleared_lines, self._frames_left = NO_CELLS, 0, 0

    @property
    def position(self) -> Position:
        raise NotImplementedError

    @property
    def may_place(self) -> bool:
        raise NotImplementedError

    def place(self, move: Move) -> None:
        """Play a legal move."""
        raise NotImplementedError

    def side_parts(self) -> ComposeResult:
        """What stands beside the board, from the top down."""
        raise NotImplementedError

    def stage(self) -> str:
        """For the foot of the board."""
        raise NotImplementedError

    def picture(self) -> BoardPicture:
        return BoardPicture(self.position, self.style)

    def flash_colour(self) -> str | None:
        """Of cleared cells, if not their own."""
        return None

    def lay_over(self, picture: BoardPicture) -> None:
        if move := self.cursor.move:
            picture.ghost(move)

    def parts(self) -> ComposeResult:
        yield self.board
        with self.side:
            yield from self.side_parts()

    def on_mount(self) -> None:
        self._flash_timer = self.set_interval(_FLASH_SECONDS, self._fade, pause=True)
        self.take_next_piece()

    def fit(self, room: Size) -> None:
        self.scale = largest_scale(room.width - SLOTS * slot_size(1)[0] - 1, room.height)
        width, height = board_size(self.scale)
        self.hand_scale = (
            2 if self.scale > 2 and room.width > width + SLOTS * slot_size(2)[0] else 1
        )
        slot_width, slot_height = slot_size(self.hand_scale)
        self.side_size = Size(
            max(SLOTS * slot_width, min(room.width - width - 3, 50)),
            max(height, min(room.height, 22)),
        )
        self.board.resize(width, height)
        self.hand.resize(None, slot_height)
        self.side.styles.width, self.side.styles.height = self.side_size

    @property
    def pick_labels(self) -> list[str]:
        return [self.context.keymap.label(action) for action in _PICKS]

    def placing_hints(self) -> list[KeyHint]:
        arrows = hint("move", "left", "down", "up", "right")
        return [arrows, hint("pick", *_PICKS), hint("snug"), hint("place", "choose")]

    def _paint_board(self, _: Size) -> Lines:
        picture, lines = self.picture(), self._cleared_lines * bool(self._frames_left)
        if lines:
            picture.flash(
                self._cleared,
                self._frames_left / (FLASH_FRAMES * lines),
                "★" * (lines > 1),
                self.flash_colour(),
            )
        self.lay_over(picture)
        if lines > 1:
            return picture.draw_labelled(self.scale, cheer(lines), self.style.warning)
        return picture.draw_labelled(self.scale, self.stage())

    def paint_hand(self, _: Size) -> Lines:
        picked = self.cursor.move.slot if self.cursor.move else None
        return side_by_side(
            draw_slots(self.position, self.style, picked, self.hand_scale, self.pick_labels)
        )

    def take_next_piece(self) -> None:
        """Keys get the next piece at once. A mouse does not, or a stray click would place it."""
        self.cursor.set(None)
        if self.may_place and not self._by_mouse:
            self.cursor.pick_next(self.position)

    def show_clear(self, step: Step) -> None:
        cells, lines = step.before.lines_cleared_by(step.move)
        self.message = f"+{step.points}  {cheer(lines)}"
        if lines and self.context.settings.animations:
            self._cleared, self._cleared_lines, self._frames_left = (
                cells,
                lines,
                FLASH_FRAMES * lines,
            )
            self._flash_timer.resume()

    def _fade(self) -> None:
        self._frames_left = max(0, self._frames_left - 1)
        if not self._frames_left:
            self._flash_timer.pause()
        self.board.update()

    def _pick(self, slot: int) -> bool:
        piece = self.position.pieces[slot] if slot < SLOTS else None
        if not self.may_place or piece is None:
            return False
        fits = self.cursor.pick(self.position, slot)
        self.message = "" if fits else f"There is no room for the {piece.plain_name} yet."
        return fits

    def _drop(self) -> None:
        move = self.cursor.move
        if move and self.may_place and self.position.is_legal(move):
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

    def action_far_left(self) -> None:
        self._nudge(0, -SIZE)

    def action_far_right(self) -> None:
        self._nudge(0, SIZE)

    def action_far_up(self) -> None:
        self._nudge(-SIZE, 0)

    def action_far_down(self) -> None:
        self._nudge(SIZE, 0)

    def action_snug(self, direction: int = 1) -> None:
        if self.may_place:
            self.cursor.step_snug(self.position, direction)

    def action_snug_back(self) -> None:
        self.action_snug(-1)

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

    def slot_at(self, pointer: Offset) -> int | None:
        point = self.hand.local(pointer)
        return None if point is None else point.x // slot_size(self.hand_scale)[0]

    def pressed(self, pointer: Offset) -> None:
        slot = self.slot_at(pointer)
        self._dragging = self._follow(pointer) if slot is None else self._pick(slot)

    def moved(self, pointer: Offset, dragging: bool) -> bool:
        before = self.cursor.move
        return self._follow(pointer, dragging) and self.cursor.move != before

    def released(self, pointer: Offset) -> None:
        """Drag and drop and click-then-click both end here, so a piece is placed only once."""
        dragging, self._dragging = self._dragging, False
        if dragging and self.slot_at(pointer) is None and self._follow(pointer, True):
            self._by_mouse = True
            self._drop()

    def _follow(self, pointer: Offset, dragging: bool = False) -> bool:
        """Bring the picked piece under the pointer. A drag may overshoot the board a little."""
        row, col = cell_at(*(pointer - self.board.region.offset), self.scale)
        slack = 2 * (dragging and self.slot_at(pointer) is None)
        if not (self.cursor.move and -slack <= min(row, col) and max(row, col) < SIZE + slack):
            return False
        self.cursor.point_at(self.position, row, col)
        return True
