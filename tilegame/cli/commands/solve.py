import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from tilegame.cli.console import new_console, print_json, waiting
from tilegame.cli.options import Json, listed
from tilegame.engine.pieces import PIECES, Piece, UnknownPieceError, piece_named
from tilegame.engine.position import Position
from tilegame.engine.rules import SLOTS
from tilegame.errors import TilegameError
from tilegame.io.board_text import MAX_BYTES, decode_board
from tilegame.io.files import read_file, read_limited
from tilegame.tui.launch import launch, require_terminal

if TYPE_CHECKING:
    from ai.analysis.verdict import Advice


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
        One to three of the pieces shown below, by name, by size (3x3) or as a picture (##/#.).
    """
    if board is None and not as_json:
        _open_editor()
        return
    names = [name for typed in pieces for name in listed(typed)]
    if board is None or not 1 <= len(names) <= SLOTS:
        raise TilegameError(
            "give a board and one to three pieces, as in: solve board.txt h3 dot v5"
        )
    hand = _pieces_named(names)
    position = _read_board(board).with_hand(hand)
    with waiting("Thinking. The first time, this compiles the search"):
        from ai.analysis.coach import Solver

        advice = Solver().advise(position)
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
    require_terminal("solve", " for its editor; or give it a board file and pieces")

    from tilegame.tui.screens.solve import SolveScreen

    launch(SolveScreen)


def _pieces_named(names: list[str]) -> list[Piece]:
    try:
        return [piece_named(name) for name in names]
    except UnknownPieceError as error:
        show_pieces(stderr=True)
        raise TilegameError(f"{error}; the 19 pieces are shown above") from error


def _read_board(name: str) -> Position:
    if name == "-":
        content = read_limited(sys.stdin.buffer, MAX_BYTES, "the board on standard input")
        return Position.from_text(decode_board(content))
    if name in map(str, PIECES) and not Path(name).exists():
        raise TilegameError(f"the board comes before the pieces, as in: solve board.txt {name}")
    content = read_file(Path(name), MAX_BYTES, "board")
    try:
        return Position.from_text(decode_board(content))
    except TilegameError as error:
        raise TilegameError(f"{name}: {error}") from error


def _print_plan(position: Position, advice: "Advice") -> None:
    from tilegame.render.lines import printable
    from tilegame.render.plan import draw_filmstrip, plan_in_words
    from tilegame.render.style import console_style

    console = new_console()
    style = console_style(console)
    if not advice.complete:
        most = " This scores the most:" if advice.moves else " No piece fits."
        console.print(f"The hand cannot be placed in full.{most}", style="bold")
    for step, move in zip(plan_in_words(position, advice.moves), advice.moves, strict=True):
        written = f"{position.piece(move.slot)} at row {move.row}, column {move.col}"
        console.print(f"{step}  [{written}]")
    if advice.moves:
        console.print(
            printable(draw_filmstrip(position, advice.moves, style, console.width), style)
        )
        console.print(
            "In brackets is each move as a record has it, counting from 0.", style=style.muted
        )
