"""The dialogs for settings and for rebinding keys."""

from functools import partial
from typing import TYPE_CHECKING

from textual import events

from tilegame.errors import TilegameError
from tilegame.storage.settings import CHOICES
from tilegame.tui.dialogs.base import Choice, ChoiceDialog
from tilegame.tui.keymap import ACTIONS, Keymap

if TYPE_CHECKING:
    from tilegame.tui.app import TilegameApp

_TITLES = {
    "theme": "Theme",
    "palette": "Palette",
    "ascii": "ASCII only",
    "animations": "Animations",
    "danger_gauge": "Danger gauge",
    "deal": "Deal for new games",
}
_PROMPT = "Choose an action, then press its new key. A key in use is swapped."


def setting_choices(app: "TilegameApp") -> list[Choice]:
    """Each setting with its value. Choosing one moves it on to its next value."""
    choices = []
    for name, values in CHOICES.items():
        value = getattr(app.settings, name)
        following = values[(values.index(value) + 1) % len(values)]
        shown = ("on" if value else "off") if isinstance(value, bool) else value
        change = partial(app.change_settings, **{name: following})
        choices.append(Choice(f"{_TITLES[name]}: {shown}", change, stays_open=True))
    return choices


class KeysDialog(ChoiceDialog):
    def __init__(self) -> None:
        super().__init__("Keys", self._actions, _PROMPT)
        self._rebinding: str | None = None

    def _actions(self) -> list[Choice]:
        app = self.tilegame
        choices = [
            Choice(f"{action.meaning:<32}{app.keymap.labels(name)}", partial(self._ask, name), True)
            for name, action in ACTIONS.items()
        ]
        return [*choices, Choice("Reset all keys", partial(app.change_settings, keys={}), True)]

    def _ask(self, action: str) -> None:
        self._rebinding = action
        self.say(f'Press the new key for "{ACTIONS[action].meaning}".')

    def on_key(self, event: events.Key) -> None:
        if self._rebinding is None:
            return
        event.stop().prevent_default()
        action, self._rebinding = self._rebinding, None
        changes = self.tilegame.keymap.changes_to_bind(action, event.key)
        keys = self.tilegame.settings.keys | changes
        self.say(_PROMPT)
        if event.key != "escape":
            try:
                Keymap(keys)
            except TilegameError as error:
                self.say(f"{error}.")
                return
            self.tilegame.change_settings(keys=keys)
            self.relist()
            for other in changes.keys() - {action}:
                self.say(f'"{ACTIONS[other].meaning}" is now {self.tilegame.keymap.labels(other)}.')
