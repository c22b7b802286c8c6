"""The command palette: every command, narrowed down as the player types.

Textual's own crashes on PageUp or PageDown in a small terminal, or before it is first drawn.
"""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from tilegame.tui.context import Context
from tilegame.tui.dialogs.base import ChoiceDialog
from tilegame.tui.widgets.choices import Choice


class CommandPalette(ChoiceDialog):
    KEY_CONTEXT = None
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "highlight(-1)"),
        Binding("down", "highlight(1)"),
        Binding("pageup", "highlight(-10)"),
        Binding("pagedown", "highlight(10)"),
    ]

    def __init__(self, context: Context, commands: Sequence[Choice]) -> None:
        super().__init__(context, "Commands", self._matches)
        self._commands = commands
        self._search = Input(placeholder="Type to search", compact=True, select_on_focus=False)
        self._search.cursor_blink = False
        self.list.can_focus = False

    def contents(self) -> ComposeResult:
        yield self._search
        yield self.list

    def _matches(self) -> list[Choice]:
        """Those that start with what was typed come first."""
        typed = self._search.value.lower().strip()
        found = []
        for command in self._commands:
            if all(word in command.label.lower() for word in typed.split()):
                found.append(command)
        return sorted(found, key=lambda command: not command.label.lower().startswith(typed))

    def on_input_changed(self) -> None:
        self.relist(highlight=0)

    def on_input_submitted(self) -> None:
        self.list.action_select()

    def action_highlight(self, rows: int) -> None:
        if self.list.highlighted is not None:
            self.list.highlighted = max(
                0, min(self.list.highlighted + rows, len(self.list.shown) - 1)
            )
