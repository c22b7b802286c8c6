"""One large board, with a column of panels beside it."""

from textual.containers import Horizontal, Vertical
from textual.geometry import Size
from textual.widget import Widget

from tilegame.tui.widgets.board import Board

_LEAST_SIDE_HEIGHT = 22
_LARGEST_SPARE_HEIGHT = 6


class Side(Vertical):
    """As tall as the board, unless that would leave its panels short of room that is there."""

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        _, board_height = Board.size_within(container)
        wanted = max(board_height + _LARGEST_SPARE_HEIGHT, _LEAST_SIDE_HEIGHT)
        return min(container.height, wanted)


class BoardLayout(Horizontal):
    def __init__(self, board: Board, *panels: Widget) -> None:
        self.board = board
        self.side = Side(*panels)
        super().__init__(board, self.side)
