"""What can be started from anywhere: the menu, the command palette and the pickers."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual.screen import Screen

from ai.registry.agents import AGENTS, build_agent
from ai.registry.levels import LEVELS, RATINGS, even_match
from ai.training.runs import current_dqn
from tilegame.engine import duel
from tilegame.engine.rng import fresh_seed
from tilegame.errors import TilegameError
from tilegame.modes import match
from tilegame.modes.rating import Standing
from tilegame.modes.request import GameRequest, daily_request, solo_request, versus_request
from tilegame.modes.versus import HUMAN, Opponent
from tilegame.storage import stats
from tilegame.tui.context import Context
from tilegame.tui.dialogs.base import Choice, ChoiceDialog
from tilegame.tui.dialogs.command_palette import CommandPalette
from tilegame.tui.dialogs.settings import KeysDialog, setting_choices
from tilegame.tui.keymap import ACTIONS
from tilegame.tui.messages import GameRequested, ScreenRequested
from tilegame.tui.screens import registry
from tilegame.tui.screens.base import GameScreen

_LENGTHS: dict[str, tuple[int | None, ...]] = {
    "match": (match.DEFAULT_ROUNDS, 100, None, 10),
    "duel": (duel.DEFAULT_ROUNDS, 20, 5),
}
_RULES = {
    "match": "A board each, and the same hands. The higher score wins.",
    "duel": "One board, and you take turns. The higher score wins.",
}


def _start(context: Context, label: str, request: GameRequest) -> Choice:
    return Choice(label, partial(context.post, GameRequested(request)))


def _open(context: Context, label: str, make: Callable[[Context], Screen[Any]]) -> Choice:
    return Choice(label, lambda: context.post(ScreenRequested(make(context))))


def _new_games(context: Context) -> list[Choice]:
    requests = {
        "Classic: play until nothing fits": solo_request(new=True),
        "Timed: three minutes, and more for lines": solo_request(new=True, timed=True),
        "Fair: every hand can be placed": solo_request(new=True, fair=True),
    }
    return [_start(context, label, request) for label, request in requests.items()]


def _settings(context: Context) -> list[Choice]:
    return [*setting_choices(context), _open(context, "Rebind keys", KeysDialog)]


def _main_choices(screen: GameScreen) -> list[Choice]:
    context = screen.context

    def submenu(title: str, choices: Callable[[Context], list[Choice]]) -> Choice:
        return _open(
            context, title, lambda _: ChoiceDialog(context, title, partial(choices, context))
        )

    return [
        submenu("New game", _new_games),
        _open(context, "Duel: one board, taking turns", partial(opponent_picker, "duel")),
        _open(context, "Match: a board each", partial(opponent_picker, "match")),
        _start(context, "Daily game", daily_request()),
        _open(context, "Puzzles", registry.puzzle_screen),
        _open(context, "Stats and history", registry.stats_screen),
        _open(context, "Solve a board", registry.solver_screen),
        submenu("Watch an agent", _agents_to_watch),
        submenu("Settings", _settings),
        Choice("Help", screen.action_help),
        Choice("Quit", screen.action_quit),
    ]


def main_menu(screen: GameScreen) -> ChoiceDialog:
    return ChoiceDialog(screen.context, "Menu", partial(_main_choices, screen))


def command_palette(screen: GameScreen) -> CommandPalette:
    context = screen.context
    own = [
        Choice(ACTIONS[name].meaning, partial(screen.perform, name))
        for name in screen.PALETTE_ACTIONS
    ]
    choices = *_main_choices(screen), *own, *_new_games(context), *_settings(context)
    return CommandPalette(context, [choice._replace(stays_open=False) for choice in choices])


def opponent_picker(kind: str, context: Context) -> ChoiceDialog:
    lengths, nobody = list(_LENGTHS[kind]), (stats.Rating(), dict[str, Standing]())
    rating, records = context.storage.ask(
        lambda games: (stats.rating(games, kind), stats.standings(games, kind)), nobody
    )

    def row(against: Opponent, summary: str) -> Choice:
        level_rating = f"{RATINGS[kind][against.name]:,}" if against.name in LEVELS else ""
        record = records.get(against.label, "")
        label = f"{against.name:<11}{level_rating:>5}  {summary[:28]:<28} {record}"
        return _start(context, label, versus_request(kind, against, lengths[0], lengths[0] is None))

    def choices() -> list[Choice]:
        rounds, levels = lengths[0], [row(Opponent(name), AGENTS[name].summary) for name in LEVELS]
        length = f"Length: {f'{rounds} rounds' if rounds else 'endless'}"
        length += "" if rounds == _LENGTHS[kind][0] else ", not rated"
        return [
            *levels,
            *[row(Opponent(HUMAN), "two people at this terminal")] * (kind == "duel"),
            *(row(Opponent("dqn", str(path)), source) for path, source in _own_network()),
            *(row(Opponent(name), AGENTS[name].summary) for name in _named_agents(kind)),
            Choice(length, lambda: lengths.append(lengths.pop(0)), stays_open=True),
        ]

    note = (
        f"{_RULES[kind]}\nYour rating is {rating.value:,}. The marked level should be an even game."
    )
    start = list(LEVELS).index(even_match(kind, rating.value))
    return ChoiceDialog(context, f"Choose an opponent for a {kind}", choices, note, start)


def _own_network() -> list[tuple[object, str]]:
    try:
        return list(filter(None, [current_dqn()]))
    except TilegameError:
        return []


def _named_agents(kind: str) -> list[str]:
    return [
        name for name in AGENTS if name not in LEVELS and (kind == "duel" or name != "alpha-beta")
    ]


def _agents_to_watch(context: Context) -> list[Choice]:
    def watch(name: str, _: Context) -> GameScreen:
        from tilegame.tui.screens.watch import RaceScreen

        return RaceScreen(context, 1, lambda: [build_agent(name)], context.deal, fresh_seed())

    return [
        _open(context, f"{name:<10} {AGENTS[name].summary}", partial(watch, name))
        for name in _named_agents("solo")
    ]
