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
from tilegame.render.lines import HEAVY, ROUND, Lines, framed, gap, overlaid, styled
from tilegame.render.style import RenderStyle, mix
from tilegame.render.tiles import Edges, Tile, draw_tiles, gap_rows, half_blocks

_WHITE = "#ffffff"
# Dark to light, so that the order survives any colour blindness.
_HEAT = "#5f5faf #5f5fd7 #875fd7 #af5fd7 #d75faf #ff5f87 #ff875f #ffaf5f #ffd75f #ffff87".split()  # noqa: SIM905
STEP_NAMES = "abc"
"""Letters, so that a plan's steps do not look like the keys of the slots."""
SECOND_PLAYERS_MARK = "○"
_OUTLINE_MARK = "◇"
"""Stands in for an outline where there is no gap to draw one in."""


def board_size(scale: int) -> tuple[int, int]:
    """Columns and rows, with the frame."""
    return 2 * scale * SIZE + 2 + _margin(scale), scale * SIZE + 2


def largest_scale(columns: int, rows: int) -> int:
    return max(1, min((columns - 3) // (2 * SIZE), (rows - 2) // SIZE))


def cell_at(x: int, y: int, scale: int) -> tuple[int, int]:
    """The row and column under a point of the framed board. They may lie off the board."""
    return (y - 1) // scale, (x - 1 - _margin(scale)) // (2 * scale)


def middle_of(row: int, col: int, scale: int) -> tuple[int, int]:
    """The point of the framed board at the middle of a cell, as x and y."""
    return _margin(scale) + 2 * scale * col + scale, 1 + scale * row + scale // 2


def _margin(scale: int) -> int:
    return 1 if scale > 1 else 0


def players_tile(player: int, style: RenderStyle) -> Tile:
    return Tile("solid", style.player_colour(player), SECOND_PLAYERS_MARK if player else "")


class BoardPicture:
    def __init__(self, position: Position, style: RenderStyle) -> None:
        self.position = position
        self.style = style
        self._paint = position.piece_ids
        self._movers_colour: str | None = None
        self._outlined = NO_CELLS
        empty = Tile("empty", style.empty, "·")
        solid = {piece: Tile("solid", style.piece_colour(piece)) for piece in set(self._paint)}
        self.tiles = [
            solid[self._paint[cell]] if contains(position.board, cell) else empty
            for cell in range(CELL_COUNT)
        ]

    def by_player(self, seconds_tiles: Bitboard, mover: int) -> Self:
        """For a duel: tiles look like the player who placed them, and not like their piece."""
        self._lay(self.position.board, players_tile(0, self.style))
        self._lay(intersection(seconds_tiles, self.position.board), players_tile(1, self.style))
        self._movers_colour = self.style.player_colour(mover)
        return self

    def _colour_of(self, move: Move) -> str:
        return self._movers_colour or self.style.piece_colour(self.position.piece(move.slot).id)

    def _ghost_tile(self, move: Move, mark: str) -> Tile:
        return Tile("ghost", self.style.ghost_colour(self._colour_of(move)), mark)

    def _line_tile(self, move: Move) -> Tile:
        return Tile("solid", mix(self._colour_of(move), _WHITE, 0.3), "◆")

    @property
    def _ground(self) -> str:
        return self.style.empty or self.style.faint

    def ghost(self, move: Move, mark: str = "+") -> Self:
        """Where a piece would land: whether it fits, and which lines it would clear."""
        position = self.position
        covered = position.covered_by(move)
        if position.is_legal(move):
            self._lay(position.lines_cleared_by(move)[0], self._line_tile(move))
            self._lay(covered, self._ghost_tile(move, mark))
            return self
        # Only its marks are red, so it never passes for a red piece. The tiles under it still show.
        self._lay(
            without(covered, position.board), Tile("ghost", self.style.muted, "×", self.style.bad)
        )
        for cell in each_cell(intersection(covered, position.board)):
            self.tiles[cell] = self.tiles[cell]._replace(mark="X")
        self._outlined = covered
        return self

    def plan(self, moves: Sequence[Move], first: int = 0) -> Self:
        """Whole pieces, and the lines that they clear. `first` counts the steps already played.

        It stops short of a piece that lands where an earlier one was, as that would hide a part.
        """
        position = self.position
        taken = NO_CELLS
        pieces = []
        for name, move in zip(STEP_NAMES[first:], moves, strict=False):
            covered = position.covered_by(move)
            if any_cell(intersection(covered, taken)):
                break
            self._lay(position.lines_cleared_by(move)[0], self._line_tile(move))
            pieces.append((covered, self._ghost_tile(move, name)))
            position = position.after(move)
            taken = union(taken, covered)
        for covered, tile in pieces:
            self._lay(covered, tile)
        return self

    def heat(self, values: Mapping[Move, float]) -> Self:
        """For moves of one piece: on each free cell, the best of those that cover it, 0 to 9."""
        hottest: dict[int, float] = {}
        for move in sorted(values, key=values.__getitem__):
            hottest |= dict.fromkeys(each_cell(self.position.covered_by(move)), values[move])
        low = min(hottest.values(), default=0)
        high = max(hottest.values(), default=0)
        self._lay(self.position.board, Tile("solid", self.style.muted))
        for cell, value in hottest.items():
            share = (value - low) / (high - low) if high > low else 1
            level = int(share * 9) if 0 <= share <= 1 else 0
            tint = mix(self._ground, _HEAT[level], 0.12 + 0.04 * level)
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

    def outline(self, cells: Bitboard) -> Self:
        """The cells that a reason is about. If there are any, no misfit is outlined."""
        if any_cell(cells):
            self._outlined = cells
        return self

    def flash(self, cleared: Bitboard, share: float, colour: str | None = None) -> Self:
        """Cells that were just cleared, fading out. A piece put there meanwhile shows at once."""
        for cell in each_cell(without(cleared, self.position.board)):
            bright = mix(colour or self.style.piece_colour(self._paint[cell]), _WHITE, 0.5)
            self.tiles[cell] = Tile("faded", mix(self._ground, bright, share))
        return self

    def cursor(self, cell: int) -> Self:
        filled = contains(self.position.board, cell)
        self.tiles[cell] = Tile("ghost", self.style.accent, "■" if filled else "+")
        return self

    def draw(self, scale: int, title: str = "", foot: str = "", frame: str | None = None) -> Lines:
        style = self.style
        if scale > 1 and style.colour and not style.ascii:
            return draw_grid(self.tiles, style, scale, title, foot, frame, self._outlined)
        tiles = list(self.tiles)
        for cell in each_cell(self._outlined):
            if tiles[cell].kind != "ghost" and tiles[cell].mark in ("", "·", SECOND_PLAYERS_MARK):
                ink = style.warning if tiles[cell].kind == "empty" else None
                tiles[cell] = tiles[cell]._replace(mark=_OUTLINE_MARK, ink=ink)
        return draw_grid(tiles, style, scale, title, foot, frame)

    def draw_labelled(self, scale: int, foot: str = "", frame: str | None = None) -> Lines:
        """The names of the rows and columns sit in the frame, so they take no room."""
        style = self.style
        lines = self.draw(scale, "", foot, frame)
        colour = frame or style.faint
        top_left, rule, top_right, *_ = list(HEAVY if frame else ROUND)
        top = [styled(top_left + rule * _margin(scale), colour)]
        for col in range(SIZE):
            name = str(col + 1)
            before = rule * (scale - 1)
            after = rule * (scale + 1 - len(name))
            top += [styled(before, colour), styled(name, style.muted), styled(after, colour)]
        lines[0] = [*top, styled(top_right, colour)]
        for row, name in enumerate(ROW_NAMES):
            lines[1 + row * scale + scale // 2][0] = styled(name, style.muted)
        return lines

    def _lay(self, cells: Bitboard, tile: Tile) -> None:
        for cell in each_cell(cells):
            self.tiles[cell] = tile


def heat_tile(share: float) -> Tile:
    level = int(share * (len(_HEAT) - 1))
    return Tile("solid", _HEAT[level], str(level))


def _edges_at(outlined: Bitboard, row: int, col: int) -> Edges:
    def is_inside(down: int, across: int) -> bool:
        on_board = 0 <= row + down < SIZE and 0 <= col + across < SIZE
        return on_board and contains(outlined, (row + down) * SIZE + col + across)

    here = is_inside(0, 0)
    above = is_inside(-1, 0)
    right = is_inside(0, 1)
    all_four_alike = here == above == right == is_inside(-1, 1)
    return Edges(top=here != above, right=here != right, corner=not all_four_alike)


def draw_grid(
    tiles: Sequence[Tile],
    style: RenderStyle,
    scale: int = 1,
    title: str = "",
    foot: str = "",
    frame: str | None = None,
    outlined: Bitboard = NO_CELLS,
) -> Lines:
    """With a `frame` colour, the frame is heavy too."""
    if any_cell(outlined):
        edges = [_edges_at(outlined, *divmod(cell, SIZE)) for cell in range(CELL_COUNT)]
        left_edges = [_edges_at(outlined, row, -1) for row in range(SIZE)]
        margins = [part for each in left_edges for part in gap_rows(each, scale, style)]
        rows = draw_tiles(tiles, SIZE, scale, style, edges)
    else:
        margins = [gap(_margin(scale))] * (SIZE * scale)
        rows = draw_tiles(tiles, SIZE, scale, style)
    inside = [[margin, *row] for margin, row in zip(margins, rows, strict=True)]
    colour = frame or style.faint
    lines = framed(inside, colour, styled(title, frame, bold=True), foot, HEAVY if frame else ROUND)
    return _with_bottom_edge(lines, outlined, scale, style, len(foot))


def _with_bottom_edge(
    lines: Lines, outlined: Bitboard, scale: int, style: RenderStyle, foot: int
) -> Lines:
    """Under the last row, the outline lies in the frame, where it keeps clear of the words."""
    first_free = foot + 4 if foot else 0
    for col in range(SIZE):
        if contains(outlined, CELL_COUNT - SIZE + col):
            start = max(1 + 2 * scale * col, first_free)
            width = 2 + 2 * scale * (col + 1) - start
            if width > 0:
                lines = overlaid(
                    lines, [[half_blocks(style.outline, None, width)]], start, len(lines)
                )
    return lines
