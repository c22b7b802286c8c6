"""What can be started from anywhere: the menu, the command palette and the pickers."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual.screen import Screen

from tilegame.modes.request import GameRequest, daily_request, solo_request
from tilegame.tui.context import Context
from tilegame.tui.dialogs.base import Choice, ChoiceDialog
from tilegame.tui.dialogs.command_palette import CommandPalette
from tilegame.tui.dialogs.settings import KeysDialog, setting_choices
from tilegame.tui.keymap import ACTIONS
from tilegame.tui.messages import GameRequested, ScreenRequested
from tilegame.tui.pickers import OpponentPicker, watch_picker
from tilegame.tui.screens import registry
from tilegame.tui.screens.base import GameScreen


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
        _open(context, "Duel: one board, taking turns", partial(OpponentPicker, kind="duel")),
        _open(context, "Match: a board each", partial(OpponentPicker, kind="match")),
        _start(context, "Daily game", daily_request()),
        _open(context, "Puzzles", registry.puzzle_screen),
        _open(context, "Stats and history", registry.stats_screen),
        _open(context, "Solve a board", registry.solver_screen),
        _open(context, "Watch an agent", watch_picker),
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
