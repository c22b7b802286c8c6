"""All the pieces, to pick from."""

from textual.geometry import Offset, Region

from tilegame.engine.pieces import PIECES, Piece
from tilegame.render.hand import draw_piece
from tilegame.render.lines import Lines, gap, side_by_side, styled
from tilegame.render.style import RenderStyle

WIDTH = 36


def _shelve() -> list[list[Piece]]:
    """Flat pieces first, then tall ones, then blocks, on as few shelves as the width allows."""
    shelves: list[list[Piece]] = [[]]
    for piece in sorted(PIECES, key=lambda p: (p.height > 1, p.width, p.height)):
        if sum(2 * other.width + 1 for other in shelves[-1]) + 2 * piece.width > WIDTH or (
            shelves[-1] and shelves[-1][-1].height == 1 < piece.height
        ):
            shelves.append([])
        shelves[-1].append(piece)
    return shelves


def _spots(shelves: list[list[Piece]]) -> dict[Piece, Region]:
    spots, y = {}, 0
    for shelf in shelves:
        x, height = 0, max(piece.height for piece in shelf) + 1
        for piece in shelf:
            spots[piece] = Region(x, y, 2 * piece.width + 1, height)
            x = spots[piece].right
        y += height
    return spots


_SHELVES = _shelve()
SPOTS = _spots(_SHELVES)
HEIGHT = max(spot.bottom for spot in SPOTS.values())


class PiecePicker:
    def __init__(self) -> None:
        self.piece = _SHELVES[0][0]

    def move(self, down: int, across: int) -> None:
        order = list(SPOTS)
        self.piece = order[(order.index(self.piece) + across) % len(order)]
        shelf = next(n for n, pieces in enumerate(_SHELVES) if self.piece in pieces)
        x = SPOTS[self.piece].center[0]
        reached = _SHELVES[(shelf + down) % len(_SHELVES)]
        self.piece = min(reached, key=lambda piece: abs(SPOTS[piece].center[0] - x))

    def piece_at(self, point: Offset) -> Piece | None:
        return next((piece for piece, spot in SPOTS.items() if spot.contains_point(point)), None)

    def draw(self, style: RenderStyle, active: bool) -> Lines:
        def card(piece: Piece) -> Lines:
            chosen = active and piece == self.piece
            under = styled("▲" * 2 * piece.width, style.accent) if chosen else gap(0)
            return [*draw_piece(piece, style), [under]]

        shelves = (side_by_side([card(piece) for piece in shelf], spacing=1) for shelf in _SHELVES)
        return [line for shelf in shelves for line in shelf]
