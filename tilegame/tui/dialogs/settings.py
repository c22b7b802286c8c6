"""The dialogs for settings and for rebinding keys."""

from collections.abc import Callable
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.widgets import Static

from tilegame.errors import TilegameError
from tilegame.storage.settings import CHOICES
from tilegame.tui.context import Context
from tilegame.tui.dialogs.base import ChoiceDialog, Dialog, plain
from tilegame.tui.keymap import ACTIONS
from tilegame.tui.widgets.choices import Choice

_TITLES = {
    "theme": "Theme",
    "palette": "Palette",
    "ascii": "ASCII only",
    "animations": "Animations",
    "danger_gauge": "Risk gauge",
    "deal": "Deal for new games",
}
_PROMPT = "Choose an action, then press its new key. A key in use is swapped."


def setting_choices(context: Context) -> list[Choice]:
    """Each setting with its value. Choosing one moves it on to its next value."""
    choices = []
    for name, values in CHOICES.items():
        value = getattr(context.settings, name)
        following = values[(values.index(value) + 1) % len(values)]
        shown = {True: "on", False: "off"}.get(value, value)
        change = partial(context.change, name, following)
        choices.append(Choice(f"{_TITLES[name]}: {shown}", change, stays_open=True))
    rebind = Choice("Rebind keys", lambda: context.open(KeysDialog(context)), stays_open=True)
    return [*choices, rebind]


def settings_dialog(context: Context) -> ChoiceDialog:
    return ChoiceDialog(context, "Settings", partial(setting_choices, context))


class KeysDialog(ChoiceDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Keys", self._actions, _PROMPT)

    def _actions(self) -> list[Choice]:
        choices = []
        for name, action in ACTIONS.items():
            label = f"{action.meaning:<38}{self.context.keymap.labels(name):<16}"
            choices.append(Choice(label, partial(self._ask, name), stays_open=True))
        reset = partial(self.context.change, "keys", {})
        return [*choices, Choice("Reset all keys", reset, stays_open=True)]

    def _ask(self, action: str) -> None:
        self.context.open(KeyPrompt(self.context, action, partial(self._rebind, action)))

    def _rebind(self, action: str, key: str) -> None:
        before = self.context.keymap
        try:
            self.context.rebind(action, key)
        except TilegameError as error:
            self.say(f"{error}.")
            return
        after = self.context.keymap
        changes = [
            f'"{each.meaning}" was {before.labels(name)}, and is now {after.labels(name)}.'
            for name, each in ACTIONS.items()
            if before.labels(name) != after.labels(name)
        ]
        self.say("\n".join(changes) or _PROMPT)
        self.relist()


class KeyPrompt(Dialog, inherit_bindings=False):
    KEY_CONTEXT = None
    KEYS = "Esc cancels"

    def __init__(self, context: Context, action: str, then: Callable[[str], None]) -> None:
        super().__init__(context, ACTIONS[action].meaning)
        self._then = then
        self.add_class("narrow")

    def contents(self) -> ComposeResult:
        yield Static(plain("Press the new key."))

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.action_close()
        if event.key != "escape":
            self._then(event.key)
