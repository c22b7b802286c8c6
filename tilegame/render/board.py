"""A board, and the things that can be laid over it."""

from collections.abc import Mapping, Sequence
from typing import Self

from tilegame.engine.bitboard import (
    CELL_COUNT,
    NO_CELLS,
    SIZE,
    Bitboard,
    any_cell,
    contains,
    each_cell,
    intersection,
    union,
    without,
)
from tilegame.engine.notation import ROW_NAMES
from tilegame.engine.position import Move, Position
from tilegame.render.lines import HEAVY, ROUND, Lines, edge, framed, gap, styled
from tilegame.render.style import RenderStyle, mix
from tilegame.render.tiles import Tile, draw_tiles

_WHITE = "#ffffff"
# Dark to light, so that the order survives any colour blindness.
_HEAT = "#5f5faf #5f5fd7 #875fd7 #af5fd7 #d75faf #ff5f87 #ff875f #ffaf5f #ffd75f #ffff87".split()  # noqa: SIM905
FLASH_FRAMES = 5
STEP_NAMES = "abc"
"""Letters, so that a plan's steps do not look like the keys of the slots."""
SECOND_PLAYERS_MARK = "○"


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


def players_tile(player: int, style: RenderStyle) -> Tile:
    return Tile("solid", style.player_colour(player), SECOND_PLAYERS_MARK * player)


class BoardPicture:
    def __init__(self, position: Position, style: RenderStyle) -> None:
        self.position, self.style, self._paint = position, style, position.piece_ids
        empty = Tile("empty", style.empty, "·")
        solid = {piece: Tile("solid", style.piece_colour(piece)) for piece in set(self._paint)}
        self.tiles = [
            solid[self._paint[cell]] if contains(position.board, cell) else empty
            for cell in range(CELL_COUNT)
        ]
        self._colour: str | None = None

    def by_player(self, seconds_tiles: Bitboard, mover: int) -> Self:
        """For a duel: tiles look like the player who placed them, and not like their piece."""
        self._lay(self.position.board, players_tile(0, self.style))
        self._lay(intersection(seconds_tiles, self.position.board), players_tile(1, self.style))
        self._colour = self.style.player_colour(mover)
        return self

    def _colour_of(self, move: Move) -> str:
        return self._colour or self.style.piece_colour(self.position.piece(move.slot).id)

    def _ghost_tile(self, move: Move, mark: str) -> Tile:
        return Tile("ghost", self.style.ghost_colour(self._colour_of(move)), mark)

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
        self._lay(position.lines_cleared_by(move)[0], self._line_tile(move))
        self._lay(covered, self._ghost_tile(move, mark))
        return self

    def _line_tile(self, move: Move) -> Tile:
        return Tile("solid", mix(self._colour_of(move), _WHITE, 0.3), "◆")

    def plan(self, moves: Sequence[Move], first: int = 0) -> Self:
        """Whole pieces, and the lines that they clear. `first` counts the steps already played.

        It stops short of a piece that lands where an earlier one was, as that would hide a part.
        """
        position, taken, pieces = self.position, NO_CELLS, []
        for name, move in zip(STEP_NAMES[first:], moves, strict=False):
            covered = position.covered_by(move)
            if any_cell(intersection(covered, taken)):
                break
            self._lay(position.lines_cleared_by(move)[0], self._line_tile(move))
            pieces.append((covered, self._ghost_tile(move, name)))
            position, taken = position.after(move), union(taken, covered)
        for covered, tile in pieces:
            self._lay(covered, tile)
        return self

    def played(self, move: Move) -> Self:
        """The board after a move, with the whole piece, and what it cleared fading away."""
        self._lay(self.position.lines_cleared_by(move)[0], Tile("faded", self.style.faint, "◆"))
        self._lay(self.position.covered_by(move), self._ghost_tile(move, "•"))
        return self

    def heat(self, values: Mapping[Move, float]) -> Self:
        """For moves of one piece: on each free cell, the best of those that cover it, 0 to 9."""
        hottest: dict[int, float] = {}
        for move in sorted(values, key=values.__getitem__):
            hottest |= dict.fromkeys(each_cell(self.position.covered_by(move)), values[move])
        low, high = min(hottest.values(), default=0), max(hottest.values(), default=0)
        self._lay(self.position.board, Tile("solid", self.style.muted))
        for cell, value in hottest.items():
            share = (value - low) / (high - low) if high > low else 1
            level = int(share * 9) if 0 <= share <= 1 else 0
            tint = mix(self.style.empty or self.style.faint, _HEAT[level], 0.12 + 0.04 * level)
            self.tiles[cell] = Tile("empty", tint, str(level), self.style.text)
        if values:
            self._lay(self.position.covered_by(max(values, key=values.__getitem__)), heat_tile(1))
        return self

    def mark(self, cells: Bitboard, mark: str = "•") -> Self:
        """Mark those of the cells that are filled."""
        for cell in each_cell(cells):
            if self.tiles[cell].kind == "solid":
                self.tiles[cell] = self.tiles[cell]._replace(mark=mark)
        return self

    def point_out(self, cells: Bitboard) -> Self:
        """The cells that a reason is about."""
        for cell in each_cell(cells):
            tile = self.tiles[cell]
            if tile.kind == "empty":
                tint = mix(self.style.empty or self.style.faint, self.style.warning, 0.25)
                self.tiles[cell] = Tile("empty", tint, "!", self.style.warning)
            elif tile.kind == "solid" and tile.mark != "◆":
                self.tiles[cell] = tile._replace(mark="!")
        return self

    def flash(
        self, cleared: Bitboard, share: float, mark: str = "", colour: str | None = None
    ) -> Self:
        """Cells that were just cleared, fading out. A piece put there meanwhile shows at once."""
        for cell in each_cell(without(cleared, self.position.board)):
            bright = mix(colour or self.style.piece_colour(self._paint[cell]), _WHITE, 0.5)
            faded = mix(self.style.empty or self.style.faint, bright, share)
            self.tiles[cell] = Tile("faded", faded, mark)
        return self

    def cursor(self, cell: int) -> Self:
        filled = contains(self.position.board, cell)
        self.tiles[cell] = Tile("ghost", self.style.accent, "●" if filled else "+")
        return self

    def draw(self, scale: int, title: str = "", foot: str = "", frame: str | None = None) -> Lines:
        return draw_grid(self.tiles, self.style, scale, title, foot, frame)

    def draw_labelled(self, scale: int, foot: str = "", frame: str | None = None) -> Lines:
        """The names of the rows and columns sit in the frame, so they take no room."""
        style, lines = self.style, self.draw(scale, "", foot, frame)
        colour, box = (frame, HEAVY) if frame else (style.faint, ROUND)
        top = [styled(box[0] + box[1] * _margin(scale), colour)]
        for col in range(SIZE):
            name = str(col + 1)
            before = scale - 1
            rules = box[1] * before, box[1] * (2 * scale - before - len(name))
            top += [styled(rules[0], colour), styled(name, style.muted), styled(rules[1], colour)]
        lines[0] = [*top, styled(box[2], colour)]
        for row, name in enumerate(ROW_NAMES):
            lines[1 + row * scale + scale // 2][0] = styled(name, style.muted)
        lines[-1] = edge(
            box[4:] + box[1], board_size(scale)[0] - 2, colour, styled(foot, frame, True)
        )
        return lines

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
    frame: str | None = None,
) -> Lines:
    """With a `frame` colour, the frame is heavy too."""
    margin = gap(_margin(scale))
    rows = [[margin, *line] for line in draw_tiles(tiles, SIZE, scale, style)]
    colour, box = (frame, HEAVY) if frame else (style.faint, ROUND)
    return framed(rows, colour, styled(title, frame, bold=True), foot, box)
