"""What can be started from anywhere. The menu and the command palette show the same list."""

from functools import partial
from typing import TYPE_CHECKING

from ai.registry import AGENTS, LADDER
from tilegame.modes.match import DEFAULT_ROUNDS
from tilegame.storage.resume import GameRequest
from tilegame.storage.stats import Standing
from tilegame.tui.dialogs.base import Choice, ChoiceDialog
from tilegame.tui.dialogs.settings import KeysDialog, setting_choices

if TYPE_CHECKING:
    from tilegame.tui.app import TilegameApp

_LENGTHS = (DEFAULT_ROUNDS, 100, None, 10)


def main_choices(app: "TilegameApp") -> list[Choice]:
    screen = app.game_screen
    settings = partial(setting_choices, app)
    return [
        Choice("New game", lambda: app.start(GameRequest(new=True))),
        Choice("Play an opponent", lambda: app.push_screen(ladder_dialog(app))),
        Choice("Daily game", lambda: app.start(GameRequest(daily=True))),
        *(Choice(title, partial(screen.perform, action)) for title, action in screen.commands()),
        Choice("Stats and history", app.open_stats),
        Choice("Solve a board", app.open_solver),
        Choice("Watch an agent", lambda: app.push_screen(watch_dialog(app))),
        Choice("Settings", lambda: app.push_screen(ChoiceDialog("Settings", settings))),
        Choice("Rebind keys", lambda: app.push_screen(KeysDialog())),
        Choice("Help", app.open_help),
        Choice("Quit", app.exit),
    ]


def ladder_dialog(app: "TilegameApp") -> ChoiceDialog:
    standings, lengths = app.autosave.standings(), list(_LENGTHS)

    def choices() -> list[Choice]:
        rounds = lengths[0]
        rungs = [
            Choice(
                f"{name:<10} {AGENTS[name].summary:<28}{standings.get(name, Standing())}",
                partial(app.start, GameRequest(name, rounds, endless=rounds is None)),
            )
            for name in LADDER
        ]
        length = f"Length: {rounds} rounds" if rounds else "Length: endless"
        return [*rungs, Choice(length, lambda: lengths.append(lengths.pop(0)), stays_open=True)]

    note = "Same hands, and the higher score wins. The easiest opponent is first."
    return ChoiceDialog("Play an opponent", choices, note)


def watch_dialog(app: "TilegameApp") -> ChoiceDialog:
    choices = [
        Choice(f"{name:<10} {entry.summary}", partial(app.open_watch, name))
        for name, entry in AGENTS.items()
    ]
    return ChoiceDialog("Watch an agent", lambda: choices)
