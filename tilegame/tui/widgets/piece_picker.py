"""All the pieces, to pick from."""

from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.geometry import Region, Size
from textual.message import Message

from tilegame.engine.pieces import PIECES, Piece
from tilegame.render.hand import draw_piece
from tilegame.render.lines import Lines, side_by_side, styled
from tilegame.tui.context import Context
from tilegame.tui.keymap import CURSOR_KEYS, bind
from tilegame.tui.widgets.canvas import Canvas

_SHELF_WIDTH = 36


def _shelve() -> list[list[Piece]]:
    """Flat pieces first, then tall ones, then blocks, on as few shelves as the width allows."""
    shelves: list[list[Piece]] = [[]]
    for piece in sorted(PIECES, key=lambda p: (p.height > 1, p.width, p.height)):
        shelf = shelves[-1]
        is_full = sum(2 * other.width + 1 for other in shelf) + 2 * piece.width > _SHELF_WIDTH
        is_first_tall = bool(shelf) and shelf[-1].height == 1 and piece.height > 1
        if is_full or is_first_tall:
            shelves.append([])
        shelves[-1].append(piece)
    return shelves


_SHELVES = _shelve()


def _spots(scale: int) -> dict[Piece, Region]:
    """Each piece's room, with a row under it for the pointer."""
    spots = {}
    y = 0
    for shelf in _SHELVES:
        x = 0
        height = scale * max(piece.height for piece in shelf) + 1
        for piece in shelf:
            spots[piece] = Region(x, y, scale * (2 * piece.width + 1), height)
            x = spots[piece].right
        y += height
    return spots


def _height(scale: int) -> int:
    return max(spot.bottom for spot in _spots(scale).values())


class PiecePicker(Canvas, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        *CURSOR_KEYS,
        bind("choose", "add or step"),
    ]

    @dataclass
    class Chosen(Message):
        piece: Piece
        by_mouse: bool

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._piece = _SHELVES[0][0]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        is_large = width >= 2 * _SHELF_WIDTH and container.height >= 2 * _height(2)
        return _height(2 if is_large else 1)

    @property
    def _scale(self) -> int:
        return 2 if self.size.height >= _height(2) else 1

    def action_move(self, down: int, across: int) -> None:
        spots = _spots(1)
        order = list(spots)
        piece = order[(order.index(self._piece) + across) % len(order)]
        shelf = next(number for number, pieces in enumerate(_SHELVES) if piece in pieces)
        x = spots[piece].center[0]
        reached = _SHELVES[(shelf + down) % len(_SHELVES)]
        self._piece = min(reached, key=lambda other: abs(spots[other].center[0] - x))
        self.repaint()

    def action_choose(self) -> None:
        self.post_message(self.Chosen(self._piece, by_mouse=False))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        for piece, spot in _spots(self._scale).items():
            if event.button == 1 and spot.contains_point(event.offset):
                self._piece = piece
                self.repaint()
                self.post_message(self.Chosen(piece, by_mouse=True))

    def watch_has_focus(self, _: bool) -> None:
        self.repaint()

    def paint(self, width: int, height: int) -> Lines:
        shelves = (side_by_side([self._card(piece) for piece in shelf]) for shelf in _SHELVES)
        return [line for shelf in shelves for line in shelf]

    def _card(self, piece: Piece) -> Lines:
        scale = self._scale
        is_current = self.has_focus and piece == self._piece
        pointer = "▲" * 2 * scale * piece.width if is_current else ""
        under = styled(pointer.ljust(scale * (2 * piece.width + 1)), self.look.accent)
        return [*draw_piece(piece, self.look, 2 * scale), [under]]
