"""Cells as characters. Each kind of tile has characters of its own, so colour is never needed.

A character is about twice as tall as it is wide. At scale n a cell takes 2n columns and n rows;
above scale 1, one column and half a row of that are the gap between tiles.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from rich.segment import Segment
from rich.style import Style

from tilegame.render.lines import Line, Lines, gap
from tilegame.render.style import RenderStyle, ink_on

Kind = Literal["blank", "empty", "solid", "ghost", "blocked", "faded"]
_FILL: dict[Kind, str] = {
    "blank": " ",
    "empty": " ",
    "solid": "█",
    "ghost": "▒",
    "blocked": " ",
    "faded": "░",
}


class Tile(NamedTuple):
    kind: Kind
    colour: str | None = None
    mark: str = ""
    ink: str | None = None
    """The mark's colour, if not the usual."""


BLANK = Tile("blank")


@lru_cache(maxsize=4096)
def _tile_rows(tile: Tile, scale: int, style: RenderStyle) -> tuple[Line, ...]:
    colour = tile.colour if style.colour else None
    # In colour the fill is drawn on its own colour, which hides it and any gaps in the font.
    fill = _FILL[tile.kind]
    body = Style(color=colour, bgcolor=colour)
    if tile.kind == "empty":
        ink = Style(color=tile.ink or style.faint, bgcolor=colour, bold=bool(tile.ink))
    else:
        ink = Style(
            color=(tile.ink or ink_on(colour)) if colour else None, bgcolor=colour, bold=True
        )
    if scale == 1:
        return ([Segment(tile.mark, ink), Segment(fill * (2 - len(tile.mark)), body)],)

    plain = [Segment(fill * (2 * scale - 1), body), gap(1)]
    flank = Segment(fill * (scale - 1), body)
    marked = [flank, Segment(tile.mark, ink), flank, gap(1)] if tile.mark else plain
    has_cap = not style.ascii and (colour or tile.kind == "solid")
    cap = [Segment("▄" * (2 * scale - 1) + " ", Style(color=colour)) if has_cap else gap(2 * scale)]
    return cap, *(marked if row == scale // 2 else plain for row in range(1, scale))


def draw_tiles(tiles: Sequence[Tile], columns: int, scale: int, style: RenderStyle) -> Lines:
    drawn = [_tile_rows(tile, scale, style) for tile in tiles]
    return [
        [segment for tile in drawn[start : start + columns] for segment in tile[row]]
        for start in range(0, len(tiles), columns)
        for row in range(scale)
    ]
