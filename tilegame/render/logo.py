"""The game's name, in its own tiles."""

from tilegame.engine.pieces import piece_named
from tilegame.render.lines import Lines, centred
from tilegame.render.style import RenderStyle
from tilegame.render.tiles import BLANK, Tile, draw_tiles

_PICTURE = (
    "aa.bbb.cc.ddd.e",
    ".a.b.b..c.d.d.e",
    ".a.b.b..c.d.d.e",
    ".a.b.b..c.d.d..",
    ".a.bbb..c.ddd.e",
)
_COLOURED_AS = {"a": "h4", "b": "h3", "c": "corner2-nw", "d": "square2", "e": "dot"}


def draw_logo(size: tuple[int, int], style: RenderStyle) -> Lines:
    width, height = size
    columns = len(_PICTURE[0])
    scale = max(1, min(width // (2 * columns), height // len(_PICTURE)))
    colours = {
        mark: style.piece_colour(piece_named(name).id) for mark, name in _COLOURED_AS.items()
    }
    tiles = [
        Tile("solid", colours[mark]) if mark in colours else BLANK for mark in "".join(_PICTURE)
    ]
    lines = draw_tiles(tiles, columns, scale, style)
    return centred(lines, width, max(height, len(lines)))
