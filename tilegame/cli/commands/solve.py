import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from tilegame.cli.console import new_console, print_json
from tilegame.cli.options import Json, listed
from tilegame.engine.bitboard import Bitboard
from tilegame.engine.pieces import PIECES, Piece, UnknownPieceError, piece_named
from tilegame.engine.position import Position, hand_of
from tilegame.engine.rules import SLOTS
from tilegame.errors import TilegameError
from tilegame.io.board_text import MAX_BYTES, parse_board
from tilegame.io.files import read_file, read_limited

if TYPE_CHECKING:
    from ai.analysis.coach import Advice


def solve(
    board: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    /,
    *pieces: str,
    as_json: Json = False,
) -> None:
    """Find the best way to place a hand on a board. With no arguments, open an editor.

    Parameters
    ----------
    board
        A file of ten rows of ten cells, or - for standard input. Filled cells are #, x or 1, and
        empty ones are ., - or 0.
    pieces
        One to three of the pieces shown below.
    """
    if board is None and not as_json:
        _open_editor()
        return
    names = [name for typed in pieces for name in listed(typed)]
    if board is None or not 1 <= len(names) <= SLOTS:
        raise TilegameError(
            "give a board and one to three pieces, as in: solve board.txt h3 dot v5"
        )
    hand = hand_of(_pieces_named(names))
    position = Position(_read_board(board), hand)

    from ai.analysis.coach import Coach

    advice = Coach().advise(position)
    end = position
    for move in advice.moves:
        end = end.after(move)
    if as_json:
        moves = [[position.piece(slot).name, row, col] for slot, row, col in advice.moves]
        print_json(
            {"complete": advice.complete, "moves": moves, "points": end.score, "board": end.rows}
        )
    else:
        _print_plan(position, advice)


def show_pieces(stderr: bool = False) -> None:
    from tilegame.render.hand import draw_named_pieces
    from tilegame.render.lines import printable
    from tilegame.render.style import console_style

    console = new_console(stderr)
    style = console_style(console)
    console.print(printable(draw_named_pieces(style, min(console.width, 84)), style))


def _open_editor() -> None:
    from tilegame.tui.launch import launch, require_terminal

    require_terminal("solve", " for its editor; or give it a board file and pieces")

    from tilegame.tui.screens.solve import SolveScreen

    launch(SolveScreen)


def _pieces_named(names: list[str]) -> list[Piece]:
    try:
        return [piece_named(name) for name in names]
    except UnknownPieceError as error:
        show_pieces(stderr=True)
        raise TilegameError(f"{error}; the 19 pieces are shown above") from error


def _read_board(name: str) -> Bitboard:
    if name == "-":
        return parse_board(read_limited(sys.stdin.buffer, MAX_BYTES, "the board on standard input"))
    if name in map(str, PIECES) and not Path(name).exists():
        raise TilegameError(f"the board comes before the pieces, as in: solve board.txt {name}")
    content = read_file(Path(name), MAX_BYTES, "board")
    try:
        return parse_board(content)
    except TilegameError as error:
        raise TilegameError(f"{name}: {error}") from error


def _print_plan(position: Position, advice: "Advice") -> None:
    from tilegame.render.board import BoardPicture, describe
    from tilegame.render.lines import printable, side_by_side
    from tilegame.render.style import console_style

    console = new_console()
    style = console_style(console)
    if not advice.complete:
        most = " This scores the most:" if advice.moves else " No piece fits."
        console.print(f"The hand cannot be placed in full.{most}", style="bold")
    for number, move in enumerate(advice.moves, 1):
        after, lines = position.after(move), position.lines_cleared_by(move)[1]
        cleared = f", clearing {lines} line{'s' * (lines > 1)}" if lines else ""
        console.print(
            f"{number}. {describe(position, move)}{cleared}: +{after.score - position.score}"
        )
        boards = (
            BoardPicture(position, style).ghost(move, str(number)).draw(1, "place"),
            BoardPicture(after, style).draw(1, "after"),
        )
        console.print(printable(side_by_side(boards, 2), style))
        position = after
    if advice.moves:
        console.print("Rows and columns count from 0, to the top left corner of the piece's box.")
