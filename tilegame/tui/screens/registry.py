"""The screens by name. Each loads when it is first needed."""

from pkgutil import resolve_name

from tilegame.modes.session import Session
from tilegame.tui.context import Context
from tilegame.tui.screens.base import GameScreen


def _screen(name: str, *arguments: object) -> GameScreen:
    """The class NameScreen, in the module of that name."""
    screen: GameScreen = resolve_name(f"{__package__}.{name}:{name.title()}Screen")(*arguments)
    return screen


def screen_for(session: Session, context: Context) -> GameScreen:
    return _screen(session.screen, context, session)


def review_screen(context: Context, session: Session, name: str = "") -> GameScreen:
    from ai.analysis.review import Review

    return _screen("review", context, Review(session), name or session.title)


def puzzle_screen(context: Context) -> GameScreen:
    return _screen("puzzle", context)


def stats_screen(context: Context) -> GameScreen:
    return _screen("stats", context)


def solver_screen(context: Context) -> GameScreen:
    return _screen("solve", context)
