"""The solver's editor: copy in a board and a hand from elsewhere, and follow the plan."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from textual import events
from textual.geometry import Offset, Region
from textual.widget import Widget

from tilegame.engine import rules
from tilegame.engine.bitboard import SIZE, cells_from, contains, union, without
from tilegame.engine.pieces import Piece
from tilegame.engine.position import Position
from tilegame.engine.rules import SLOTS
from tilegame.errors import TilegameError
from tilegame.io.board_text import check_no_full_line
from tilegame.render.board import BoardPicture, board_size, cell_at, describe, largest_scale
from tilegame.render.hand import draw_slots, slot_size
from tilegame.render.lines import Line, Lines, side_by_side, styled
from tilegame.tui.screens.base import Command, GameScreen
from tilegame.tui.widgets import piece_picker as gallery
from tilegame.tui.widgets.canvas import Canvas
from tilegame.tui.widgets.key_bar import KeyHint
from tilegame.tui.workers.coach import CoachWorker

if TYPE_CHECKING:
    from ai.analysis.coach import Advice


class SolveScreen(GameScreen):
    PLACE = "solve"

    def __init__(self) -> None:
        super().__init__()
        self.position = Position()
        self.advice: Advice | None = None
        self.board, self.hand, self.status = Canvas("board"), Canvas("hand"), Canvas("status")
        self.gallery = gallery.PiecePicker()
        self.scale = 1
        self._adviser = CoachWorker(self.errand())
        self._earlier: list[Position] = []
        self._cell, self._on_board = 0, True
        self._following = False
        """The hand is all entered, so choosing plays the plan's next move."""
        self._painting: bool | None = None
        self._problem = ""

    def least_size(self) -> tuple[int, int]:
        return 60, 23

    def parts(self) -> Iterable[Widget]:
        return self.board, self.hand, self.gallery, self.status

    def on_mount(self) -> None:
        self._adviser.warm_up()

    def arrange_parts(self, room: Region) -> None:
        self.scale = largest_scale(room.width - gallery.WIDTH - 1, room.height)
        (width, height), hand_height = board_size(self.scale), slot_size(1)[1]
        left, whole = (
            (room.width - width - gallery.WIDTH - 1) // 2,
            max(height, min(room.height, 22)),
        )
        top, side = room.y + (room.height - whole) // 2, left + width + 1
        self.board.put(left, top, width, height)
        self.hand.put(side, top, gallery.WIDTH, hand_height)
        self.gallery.put(side, top + hand_height, gallery.WIDTH, gallery.HEIGHT)
        used = hand_height + gallery.HEIGHT
        self.status.put(side, top + used, gallery.WIDTH, whole - used)

    def heading(self) -> tuple[str, Line]:
        return "Solver", [styled("Points ", self.style.muted), styled(f"{self.position.score:,}")]

    def key_hints(self) -> list[KeyHint]:
        choose = "fill" if self._on_board else "step" if self._following else "add"
        return [
            self.hint("next", "pieces" if self._on_board else "board"),
            self.hint("choose", choose),
            self.hint("apply", "apply") if self.advice else self.hint("clear", "clear"),
            self.hint("undo", "undo"),
            *([self.hint("back", "back")] if self.tilegame.can_go_back else []),
        ]

    def commands(self) -> list[Command]:
        return [("Apply the whole plan", "apply"), ("Clear the board", "clear")]

    def draw_parts(self) -> None:
        picture = BoardPicture(self.position, self.style)
        if self.advice and self.advice.moves:
            picture.plan(self.advice.moves).ghost(self.advice.moves[0], "1")
        if self._on_board:
            picture.cursor(self._cell)
        self.board.draw(picture.draw(self.scale, active=self._on_board))
        names = [
            piece.name.replace("corner", "c") if piece else "" for piece in self.position.pieces
        ]
        self.hand.draw(side_by_side(draw_slots(self.position, self.style, labels=names)))
        self.gallery.show(self.style, active=not (self._on_board or self._following))
        self.status.draw(self._news())

    def _news(self) -> Lines:
        wrap, style, advice = self.status.wrap, self.style, self.advice
        if self._problem:
            return wrap(self._problem, style.bad)
        if not self.position.hand:
            task = "Mark the filled cells, then pick the" if self._on_board else "Pick the next"
            return wrap(f"{task} three pieces of your hand.", style.muted)
        if not advice:
            return wrap("Thinking… The first time takes a few seconds.", style.muted)
        lines = (
            [] if advice.complete else wrap("The hand cannot be placed in full.", style.bad, True)
        )
        for number, move in enumerate(advice.moves, 1):
            lines += wrap(f"{number} {describe(self.position, move)}")
        return lines

    def _change(self, position: Position) -> None:
        self._earlier.append(self.position)
        self._set(position)

    def _set(self, position: Position) -> None:
        self.position, self.advice, self._problem = position, None, ""
        self._following = all(position.pieces) or (self._following and bool(position.hand))
        self._adviser.cancel()
        try:
            check_no_full_line(position.board)
        except TilegameError as error:
            self._problem = f"{str(error).capitalize()}."
        if position.hand and not self._problem:
            self._adviser.ask(position, self._advised)

    def _advised(self, advice: "Advice") -> None:
        self.advice = advice
        self.redraw()

    def _fill(self, cell: int, filled: bool) -> None:
        change, paint = union if filled else without, bytearray(self.position.paint)
        board, paint[cell] = change(self.position.board, cells_from([cell])), 0
        if board != self.position.board:
            self._change(self.position._replace(board=board, paint=bytes(paint)))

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
            self._change(position)
            self._on_board = False
            if position.hand:  # keep to the plan that the user has seen
                self._adviser.cancel()
                self.advice = advice._replace(moves=advice.moves[count:])

    def _move(self, down: int, across: int) -> None:
        if self._on_board:
            row, col = divmod(self._cell, SIZE)
            self._cell = (row + down) % SIZE * SIZE + (col + across) % SIZE
        else:
            self.gallery.move(down, across)

    def _cell_under(self, pointer: Offset) -> int | None:
        row, col = cell_at(*(pointer - self.board.area.offset), self.scale)
        return row * SIZE + col if 0 <= row < SIZE and 0 <= col < SIZE else None

    def pressed(self, event: events.MouseDown) -> None:
        pointer = event.screen_offset
        self._painting = None
        if (cell := self._cell_under(pointer)) is not None:
            self._cell, self._on_board = cell, True
            self._painting = not contains(self.position.board, cell)
            self._fill(cell, self._painting)
        elif piece := self.gallery.piece_at(pointer):
            self.gallery.piece, self._on_board = piece, False
            self._add(piece)
        elif (point := self.hand.local(pointer)) is not None:
            self._remove(point.x // slot_size(1)[0])

    def on_mouse_move(self, event: events.MouseMove) -> None:
        cell = self._cell_under(event.screen_offset)
        if self.usable and event.button == 1 and self._painting is not None and cell is not None:
            self._cell = cell
            self._fill(cell, self._painting)
            self.redraw()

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
        if self._on_board:
            self._fill(self._cell, not contains(self.position.board, self._cell))
        elif self._following:
            self._play(1)
        else:
            self._add(self.gallery.piece)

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
