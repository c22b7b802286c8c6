from contextlib import closing

from tilegame.cli.console import print_json, waiting
from tilegame.cli.options import Json
from tilegame.errors import check_range
from tilegame.modes.puzzle import LAST_NUMBER
from tilegame.tui.launch import launch, require_terminal


def puzzle(*, number: int | None = None, as_json: Json = False) -> None:
    """Place a whole hand on a crowded board. Your own blunders come back as puzzles too.

    Parameters
    ----------
    number
        Which puzzle. By default, the one that you were at, or one near your puzzle rating.
    """
    check_range("`number`", number, 1, LAST_NUMBER)
    if not as_json:
        require_terminal("puzzle", "; --json prints the puzzle without one")

        from tilegame.tui.screens.puzzle import PuzzleScreen

        launch(lambda context: PuzzleScreen(context, number))
        return

    from tilegame.storage.games import SavedGames
    from tilegame.storage.puzzles import load_progress

    if number is None:
        with closing(SavedGames()) as games:
            number = load_progress(games).nearest_number(set())
    with waiting("Making the puzzle"):
        from ai.analysis import puzzles

        position = puzzles.puzzle(number)
    print_json({"number": number, "board": position.rows, "hand": list(map(str, position.pieces))})
