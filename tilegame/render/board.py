"""A board, and the things that can be laid over it."""

from collections.abc import Mapping, Sequence
from typing import Self

from tilegame.engine.bitboard import CELL_COUNT, SIZE, Bitboard, contains, each_cell, without
from tilegame.engine.position import Move, Position
from tilegame.render.lines import HEAVY, ROUND, Lines, framed, gap, styled
from tilegame.render.style import RenderStyle, mix
from tilegame.render.tiles import Tile, draw_tiles

_WHITE = "#ffffff"
# Dark to light, so that the order survives any colour blindness.
_HEAT = "#5f5faf #5f5fd7 #875fd7 #af5fd7 #d75faf #ff5f87 #ff875f #ffaf5f #ffd75f #ffff87".split()  # noqa: SIM905
FLASH_FRAMES = 4


def board_size(scale: int) -> tuple[int, int]:
    """Columns and rows, with the frame."""
    return 2 * scale * SIZE + 2 + _margin(scale), scale * SIZE + 2


def largest_scale(columns: int, rows: int) -> int:
    return max(1, min((columns - 3) // (2 * SIZE), (rows - 2) // SIZE))


def cell_at(x: int, y: int, scale: int) -> tuple[int, int]:
    """The row and column under a point of the framed board. They may lie off the board."""
    return (y - 1) // scale, (x - 1 - _margin(scale)) // (2 * scale)


def _margin(scale: int) -> int:
    return 1 if scale > 1 else 0


class BoardPicture:
    def __init__(self, position: Position, style: RenderStyle) -> None:
        self.position, self.style = position, style
        empty = Tile("empty", style.empty, "·")
        solid = {piece: Tile("solid", style.piece_colour(piece)) for piece in set(position.paint)}
        self.tiles = [
            solid[position.paint[cell]] if contains(position.board, cell) else empty
            for cell in range(CELL_COUNT)
        ]

    def ghost(self, move: Move, mark: str = "+") -> Self:
        """Where a piece would land: whether it fits, and which lines it would clear."""
        position, style = self.position, self.style
        covered = position.covered_by(move)
        if not position.is_legal(move):
            for cell in each_cell(covered):
                clash = contains(position.board, cell)
                colour = style.bad if clash else mix(style.bad, style.empty or style.faint, 0.45)
                self.tiles[cell] = Tile("blocked", colour, "X" if clash else "×")
            return self
        colour = style.piece_colour(position.piece(move.slot).id)
        for cell in each_cell(position.lines_cleared_by(move)[0]):
            self.tiles[cell] = Tile("solid", mix(colour, _WHITE, 0.3), "◆")
        self._lay(covered, Tile("ghost", mix(colour, _WHITE, 0.55), mark))
        return self

    def plan(self, moves: Sequence[Move]) -> Self:
        """Each move's cells with its number. Where a clear lets two overlap, the earlier shows."""
        for number, move in reversed(list(enumerate(moves, 1))):
            colour = self.style.piece_colour(self.position.piece(move.slot).id)
            tile = Tile("ghost", mix(colour, _WHITE, 0.55), str(number))
            self._lay(self.position.covered_by(move), tile)
        return self

    def heat(self, values: Mapping[Move, float]) -> Self:
        """On each cell, the best value of the moves that cover it, scaled from 0 to 9."""
        hottest: dict[int, float] = {}
        for move in sorted(values, key=values.__getitem__):
            hottest |= dict.fromkeys(each_cell(self.position.covered_by(move)), values[move])
        low, high = min(hottest.values(), default=0), max(hottest.values(), default=0)
        for cell in each_cell(self.position.board):
            self.tiles[cell] = Tile("solid", self.style.faint)
        for cell, value in hottest.items():
            self.tiles[cell] = heat_tile((value - low) / (high - low) if high > low else 1)
        return self

    def mark(self, cells: Bitboard, mark: str = "•") -> Self:
        """Mark those of the cells that are filled."""
        for cell in each_cell(cells):
            if self.tiles[cell].kind == "solid":
                self.tiles[cell] = self.tiles[cell]._replace(mark=mark)
        return self

    def flash(self, cleared: Bitboard, frames_left: int) -> Self:
        """Cells that were just cleared, fading out. A piece put there meanwhile shows at once."""
        for cell in each_cell(without(cleared, self.position.board)):
            bright = mix(self.style.piece_colour(self.position.paint[cell]), _WHITE, 0.6)
            faded = mix(self.style.empty or self.style.faint, bright, frames_left / FLASH_FRAMES)
            self.tiles[cell] = Tile("faded", faded)
        return self

    def cursor(self, cell: int) -> Self:
        filled = contains(self.position.board, cell)
        self.tiles[cell] = Tile("ghost", self.style.accent, "●" if filled else "+")
        return self

    def draw(self, scale: int, title: str = "", foot: str = "", active: bool = False) -> Lines:
        return draw_grid(self.tiles, self.style, scale, title, foot, active)

    def _lay(self, cells: Bitboard, tile: Tile) -> None:
        for cell in each_cell(cells):
            self.tiles[cell] = tile


def heat_tile(share: float) -> Tile:
    level = int(share * (len(_HEAT) - 1))
    return Tile("ghost", _HEAT[level], str(level))


def draw_grid(
    tiles: Sequence[Tile],
    style: RenderStyle,
    scale: int = 1,
    title: str = "",
    foot: str = "",
    active: bool = False,
) -> Lines:
    margin = gap(_margin(scale))
    rows = [[margin, *line] for line in draw_tiles(tiles, SIZE, scale, style)]
    colour, box = (style.accent, HEAVY) if active else (style.faint, ROUND)
    return framed(rows, colour, styled(title, bold=True), foot, box)


def describe(position: Position, move: Move) -> str:
    return f"{position.piece(move.slot)} at row {move.row}, column {move.col}"
