from contextlib import closing
from pathlib import Path

from tilegame.cli.console import print_json
from tilegame.cli.options import Json
from tilegame.engine.game import Game
from tilegame.errors import TilegameError
from tilegame.records import load_record


def replay(file: Path | None = None, /, *, game: int | None = None, as_json: Json = False) -> None:
    """Step through a game and review it: a record, or your last game.

    Parameters
    ----------
    file
        A game record.
    game
        The number of a saved game, as `tilegame stats` lists them.
    """
    if file and game is not None:
        raise TilegameError("give a record or --game, not both")
    played, name, in_play = (load_record(file), file.name, False) if file else _saved_game(game)
    if as_json:
        end = played.position
        moves = len(played.actions)
        print_json({"score": end.score, "moves": moves, "over": end.over, "board": end.rows})
        return

    from tilegame.tui.launch import launch, require_terminal

    require_terminal("replay", "; --json prints the result without one")

    from tilegame.tui.screens.review import ReviewScreen

    launch(lambda: ReviewScreen(played, name, in_play))


def _saved_game(number: int | None) -> tuple[Game, str, bool]:
    from tilegame.storage.games import SavedGames

    with closing(SavedGames()) as games:
        number = games.latest_id() if number is None else number
        if number is None:
            raise TilegameError("there is no saved game yet: play one, or name a record")
        session = games.load(number)
    return session.game, f"game {number}", session.awaits_player
