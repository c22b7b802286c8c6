"""The dialogs for settings and for rebinding keys."""

from functools import partial

from textual import events

from tilegame.errors import TilegameError
from tilegame.storage.settings import CHOICES
from tilegame.tui.context import Context
from tilegame.tui.dialogs.base import Choice, ChoiceDialog
from tilegame.tui.keymap import ACTIONS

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
        shown = ("on" if value else "off") if isinstance(value, bool) else value
        change = partial(context.change, name, following)
        choices.append(Choice(f"{_TITLES[name]}: {shown}", change, stays_open=True))
    return choices


class KeysDialog(ChoiceDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Keys", self._actions, _PROMPT)
        self._rebinding: str | None = None

    def _actions(self) -> list[Choice]:
        keymap = self.context.keymap
        choices = [
            Choice(f"{action.meaning:<32}{keymap.labels(name):<16}", partial(self._ask, name), True)
            for name, action in ACTIONS.items()
        ]
        return [*choices, Choice("Reset all keys", partial(self.context.change, "keys", {}), True)]

    def _ask(self, action: str) -> None:
        self._rebinding = action
        self.say(f'Press the new key for "{ACTIONS[action].meaning}".')

    def resolve_key(self, key: str) -> str:
        return key if self._rebinding else super().resolve_key(key)

    def take_key(self, event: events.Key, action: str | None) -> None:
        rebinding, self._rebinding = self._rebinding, None
        if rebinding is None:
            super().take_key(event, action)
            return
        self.say(_PROMPT)
        try:
            for other in self.context.rebind(rebinding, event.key) if event.key != "escape" else ():
                self.say(f'"{ACTIONS[other].meaning}" is now {self.context.keymap.labels(other)}.')
        except TilegameError as error:
            self.say(f"{error}.")
        self.relist()
