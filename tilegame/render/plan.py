"""A plan for a hand, step by step: in words, and as a strip of boards."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from tilegame.engine.bitboard import SIZE
from tilegame.engine.notation import describe, in_words, line_names
from tilegame.engine.position import Move, Position
from tilegame.render.board import STEP_NAMES, BoardPicture, board_size
from tilegame.render.lines import Lines, side_by_side, styled
from tilegame.render.style import RenderStyle, mix
from tilegame.render.tiles import Tile, half_blocks


def _steps(
    position: Position, moves: Sequence[Move], first: int
) -> Iterator[tuple[str, Position, Move]]:
    positions = accumulate(moves, Position.after, initial=position)
    return zip(STEP_NAMES[first:], positions, moves, strict=False)


def plan_in_words(position: Position, moves: Sequence[Move], first: int = 0) -> list[str]:
    lines = []
    for name, before, move in _steps(position, moves, first):
        cleared = in_words(line_names(before.lines_cleared_by(move)[0]))
        step = f"{name}) {describe(before, move)}"
        lines.append(f"{step}, clears {cleared}" if cleared else step)
    return lines


def draw_filmstrip(
    position: Position, moves: Sequence[Move], style: RenderStyle, width: int
) -> Lines:
    """A board for each step, so that every piece shows whole."""
    boards = [
        BoardPicture(before, style).ghost(move, name).draw_labelled(1, f"step {name}")
        for name, before, move in _steps(position, moves, 0)
    ]
    across = max(1, width // (board_size(1)[0] + 2))
    rows = (side_by_side(boards[n : n + across], 2) for n in range(0, len(boards), across))
    return [line for row in rows for line in row]


def draw_thumbnails(
    position: Position, moves: Sequence[Move], style: RenderStyle, first: int = 0
) -> Lines:
    """The filmstrip at a quarter of the size, which takes colour and half blocks."""
    if style.ascii or not style.colour:
        return []
    boards = []
    for name, before, move in _steps(position, moves, first):
        colour = style.piece_colour(before.piece(move.slot).id)
        tiles = BoardPicture(before, style).ghost(move).tiles
        colours = [_thumbnail_colour(tile, colour, style) for tile in tiles]
        rows = []
        for start in range(0, len(colours), 2 * SIZE):
            cells = range(start, start + SIZE)
            rows.append([half_blocks(colours[cell], colours[cell + SIZE], 1) for cell in cells])
        boards.append([[styled(f"{name})", style.muted)], *rows])
    return side_by_side(boards, 2)


def _thumbnail_colour(tile: Tile, piece_colour: str, style: RenderStyle) -> str:
    if tile.kind == "ghost":
        return piece_colour
    if tile.mark == "◆":
        return mix(piece_colour, style.faint, 0.65)
    return style.faint if tile.kind == "solid" else style.panel
