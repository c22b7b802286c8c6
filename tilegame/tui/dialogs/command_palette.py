"""The command palette: every command, narrowed down as the player types.

Textual's own crashes on PageUp or PageDown in a small terminal, or before it is first drawn.
"""

from collections.abc import Sequence

from textual import events

from tilegame.tui.context import Context
from tilegame.tui.dialogs.base import Choice, ChoiceDialog

_PROMPT = "Type to search"


class CommandPalette(ChoiceDialog):
    def __init__(self, context: Context, commands: Sequence[Choice]) -> None:
        super().__init__(context, "Commands", self._matches, _PROMPT)
        self._commands, self._typed = commands, ""

    def _matches(self) -> list[Choice]:
        wanted = self._typed.lower().split()
        return [c for c in self._commands if all(word in c.label.lower() for word in wanted)]

    def take_key(self, event: events.Key, action: str | None) -> None:
        if event.key == "backspace":
            self._typed = self._typed[:-1]
        elif event.is_printable:
            self._typed += event.character or ""
        else:
            super().take_key(event, action)
            return
        self.relist(highlight=0)
        self.say(
            f"{self._typed}_{'' if self.shown else '  (no match)'}" if self._typed else _PROMPT
        )
