"""The frame that all dialogs share, and the two plainest ones."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple, cast

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

if TYPE_CHECKING:
    from tilegame.tui.app import TilegameApp


class Dialog(ModalScreen[None]):
    KEYS: ClassVar[str] = "Enter chooses · Esc closes"

    def __init__(self, title: str) -> None:
        super().__init__()
        self.heading = title

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    @property
    def tilegame(self) -> "TilegameApp":
        return cast("TilegameApp", self.app)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = Content(self.heading), self.KEYS
            yield from self.contents()

    def close(self) -> bool:
        """Returns False if it was closed already, as by the first of two quick presses."""
        on_top = self.app.screen is self
        if on_top:
            self.app.pop_screen()
        return on_top

    def on_key(self, event: events.Key) -> None:
        if self.pressed_key(event.key):
            event.stop()

    def pressed_key(self, key: str) -> bool:
        action = self.tilegame.keymap.action("play", key)
        if action == "quit":
            self.app.exit()
        elif key == "escape" or action in ("back", "menu", "help"):
            self.close()
        else:
            return False
        return True


class TextDialog(Dialog):
    KEYS = "↑↓ scroll · Esc closes"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "close")]

    def __init__(self, title: str, text: Text) -> None:
        super().__init__(title)
        self.text = text

    def contents(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(self.text)

    def action_close(self) -> None:
        self.close()


class Choice(NamedTuple):
    label: str
    run: Callable[[], object]
    stays_open: bool = False


class _Choices(OptionList, can_focus=False):
    """The dialog takes the keys itself, so that they act in the order they were typed."""


class ChoiceDialog(Dialog):
    """A list to choose from. It is asked for anew after a choice that leaves it open."""

    def __init__(self, title: str, choices: Callable[[], Sequence[Choice]], note: str = "") -> None:
        super().__init__(title)
        self._choices, self._list = choices, _Choices()
        self._note = Static(Text(note), classes="note")
        self._note.display = bool(note)
        self.shown: Sequence[Choice] = ()

    def contents(self) -> ComposeResult:
        yield from (self._note, self._list)

    def on_mount(self) -> None:
        self.relist()
        self.set_class(max(len(choice.label) for choice in self.shown) < 34, "narrow")

    def say(self, note: str) -> None:
        self._note.update(Text(note))

    def relist(self, highlight: int | None = None) -> None:
        index = (self._list.highlighted or 0) if highlight is None else highlight
        self.shown = self._choices()
        self._list.set_options(Option(Text(choice.label)) for choice in self.shown)
        self._list.highlighted = index
        self.on_option_list_option_highlighted()

    def on_option_list_option_highlighted(self) -> None:
        """A pointer, so that the highlight does not rest on colour."""
        for index, choice in enumerate(self.shown):
            pointer = ">" if index == self._list.highlighted else " "
            self._list.replace_option_prompt_at_index(index, Text(f"{pointer} {choice.label}"))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose(event.option_index)

    def pressed_key(self, key: str) -> bool:
        action, highlighted = self.tilegame.keymap.action("play", key), self._list.highlighted
        if key == "up" or action == "up":
            self._list.action_cursor_up()
        elif key == "down" or action == "down":
            self._list.action_cursor_down()
        elif key in ("home", "pageup"):
            self._list.action_first()
        elif key in ("end", "pagedown"):
            self._list.action_last()
        elif (key == "enter" or action == "choose") and highlighted is not None:
            self._choose(highlighted)
        else:
            return super().pressed_key(key)
        return True

    def _choose(self, index: int) -> None:
        for choice in self.shown[index : index + 1]:
            if choice.stays_open and self.app.screen is self:
                choice.run()
                self.relist()
            elif self.close():
                choice.run()
