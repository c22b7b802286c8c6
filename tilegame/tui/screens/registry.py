"""The screen for each mode, and the others that the menu opens. Each loads when needed."""

from pkgutil import resolve_name

from tilegame.modes.session import Session
from tilegame.tui.context import Context
from tilegame.tui.screens.base import GameScreen

SCREENS = {
    "solo": "solo:SoloScreen",
    "daily": "daily:DailyScreen",
    "timed": "timed:TimedScreen",
    "match": "match:MatchScreen",
    "duel": "duel:DuelScreen",
}


def _screen(name: str, *arguments: object) -> GameScreen:
    screen: GameScreen = resolve_name(f"{__package__}.{name}")(*arguments)
    return screen


def screen_for(session: Session, context: Context) -> GameScreen:
    return _screen(SCREENS[session.kind], context, session)


def puzzle_screen(context: Context) -> GameScreen:
    return _screen("puzzle:PuzzleScreen", context)


def stats_screen(context: Context) -> GameScreen:
    return _screen("stats:StatsScreen", context)


def solver_screen(context: Context) -> GameScreen:
    return _screen("solve:SolveScreen", context)
