from contextlib import closing

from tilegame.cli.console import new_console, print_json
from tilegame.cli.options import Json
from tilegame.errors import check_range
from tilegame.records import record_text


def stats(*, last: int = 10, export: int | None = None, as_json: Json = False) -> None:
    """Show your best scores, results against each opponent, and latest games.

    Parameters
    ----------
    last
        How many of the latest games to list.
    export
        Print the game with this number as a record.
    """
    from tilegame.render import stats as drawing
    from tilegame.render.lines import printable
    from tilegame.render.style import console_style
    from tilegame.storage import stats as saved
    from tilegame.storage.games import SavedGames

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
        style = console_style(console)
        chart = drawing.draw_score_chart(scores, 60, 5, style)
        lines = [
            *drawing.draw_bests(bests, style),
            *(drawing.draw_standings(*standings, style) if any(standings) else []),
            *([*chart, []] if chart else []),
            *drawing.draw_history(history, style),
        ]
        console.print(printable(lines, style), crop=False)
        print("\nReview one with `tilegame replay --game N`; export it with `--export N`.")
