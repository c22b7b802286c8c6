from contextlib import closing

from tilegame.commands.options import Json
from tilegame.commands.output import new_console, print_json
from tilegame.engine.errors import check_range
from tilegame.engine.record import record_text


def stats(*, last: int = 10, export: int | None = None, as_json: Json = False) -> None:
    """Show your best scores, results against each opponent, and latest games.

    Parameters
    ----------
    last
        How many of the latest games to list.
    export
        Print the game with this number as a record.
    """
    from tilegame.storage import stats as saved
    from tilegame.storage.games import SavedGames
    from tilegame.tui.drawing import stats as drawing
    from tilegame.tui.drawing.lines import printable
    from tilegame.tui.drawing.look import console_look

    check_range("--last", last, 1, 1_000_000)
    with closing(SavedGames()) as games:
        if export is not None:
            print(record_text(games.load(export).game), end="")
            return
        count, bests, history = (
            saved.game_count(games),
            saved.bests(games),
            saved.history(games, last),
        )
        standings = saved.standings(games), saved.standings(games, assisted=True)
        scores = saved.recent_scores(games, 60)
    if as_json:
        print_json(
            {
                "games": count,
                "bests": [best._asdict() for best in bests],
                "opponents": {name: record._asdict() for name, record in standings[0].items()},
                "history": [entry._asdict() for entry in history],
            }
        )
    elif not count:
        print("No games yet. Start one with `tilegame play`.")
    else:
        console = new_console()
        look = console_look(console)
        chart = drawing.draw_score_chart(scores, 60, 5, look)
        lines = [
            *drawing.draw_bests(bests, look),
            *(drawing.draw_standings(*standings, look) if any(standings) else []),
            *([*chart, []] if chart else []),
            *drawing.draw_history(history, look),
        ]
        console.print(printable(lines, look), crop=False)
        print("\nReview one with `tilegame replay --game N`; export it with `--export N`.")
