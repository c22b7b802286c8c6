"""The frame that all dialogs share, and the two plainest ones."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from tilegame.errors import harmless
from tilegame.tui.context import Context
from tilegame.tui.keymap import RESERVED

Sequel = Callable[[], object]
"""What a dialog is dismissed with: the thing to do once it has closed."""


def _plain(content: RenderableType) -> RenderableType:
    return Text(harmless(content)) if isinstance(content, str) else content


class Dialog(ModalScreen[Sequel | None]):
    KEYS: ClassVar[str] = "Enter chooses · Esc closes"

    def __init__(self, context: Context, title: str) -> None:
        super().__init__()
        self.context, self.heading = context, title

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = Content(harmless(self.heading)), self.KEYS
            yield from self.contents()

    def close(self, sequel: Sequel | None = None) -> None:
        if self.app.screen is self:  # it is not, after the first of two quick clicks
            self.dismiss(sequel)

    def resolve_key(self, key: str) -> str:
        return self.context.keymap.resolve("play", key)

    def take_input(self, event: events.Event) -> bool:
        """Returns whether the event has been dealt with."""
        if not isinstance(event, events.Key) or event.key in RESERVED:
            return False
        self.take_key(event, self.context.keymap.action("play", event.key))
        return True

    def take_key(self, event: events.Key, action: str | None) -> None:
        if action == "quit":
            self.app.exit()
        elif event.key == "escape" or action in ("back", "menu", "help"):
            self.close()


class TextDialog(Dialog):
    KEYS = "↑↓ scroll · Esc closes"

    def __init__(self, context: Context, title: str, content: RenderableType) -> None:
        super().__init__(context, title)
        self._page = VerticalScroll(Static(_plain(content)))

    def contents(self) -> ComposeResult:
        yield self._page

    def take_key(self, event: events.Key, action: str | None) -> None:
        pages = {"pageup": -1, "pagedown": 1, "home": -100, "end": 100}.get(event.key, 0)
        lines = {"up": -1, "down": 1}.get(
            event.key if event.key in ("up", "down") else action or "", 0
        )
        if pages or lines:
            down = lines + pages * self._page.size.height
            self._page.scroll_relative(y=down, animate=False, immediate=True)
        elif event.key == "enter":
            self.close()
        else:
            super().take_key(event, action)


class Choice(NamedTuple):
    label: str
    run: Sequel
    stays_open: bool = False
    shortcut: str | None = None
    """An action of the game's screen whose key chooses this too."""


class _Choices(OptionList, can_focus=False):
    """The dialog takes the keys itself, so that they act in the order they were typed."""


class ChoiceDialog(Dialog):
    """A list to choose from. It is asked for anew after a choice that leaves it open."""

    def __init__(
        self,
        context: Context,
        title: str,
        choices: Callable[[], Sequence[Choice]],
        note: RenderableType = "",
        start: int = 0,
    ) -> None:
        super().__init__(context, title)
        self._choices, self._list, self._start = choices, _Choices(), start
        self._note = Static(_plain(note), classes="note")
        self._note.display = bool(note)
        self.shown: Sequence[Choice] = ()

    def contents(self) -> ComposeResult:
        yield from (self._note, self._list)

    def on_mount(self) -> None:
        self.relist(self._start)
        self.set_class(max(len(choice.label) for choice in self.shown) < 45, "narrow")

    def say(self, note: RenderableType) -> None:
        self._note.update(_plain(note))

    def relist(self, highlight: int | None = None) -> None:
        index = (self._list.highlighted or 0) if highlight is None else highlight
        self.shown = self._choices()
        self._list.set_options(Option("") for _ in self.shown)
        self._list.highlighted = index
        self.on_option_list_option_highlighted()

    def on_option_list_option_highlighted(self) -> None:
        """A pointer, so that the highlight does not rest on colour."""
        for index, choice in enumerate(self.shown):
            pointer = ">" if index == self._list.highlighted else " "
            key = f" ({self.context.keymap.label(choice.shortcut)})" if choice.shortcut else ""
            text = Text(harmless(f"{pointer} {choice.label.rstrip()}{key}"))
            self._list.replace_option_prompt_at_index(index, text)

    def take_input(self, event: events.Event) -> bool:
        """A click is read here too: by the time the list saw it, typing might have changed it."""
        if not isinstance(event, events.MouseDown):
            return super().take_input(event)
        if event.button == 1 and self._list.scrollable_content_region.contains_point(
            event.screen_offset
        ):
            index = self.get_style_at(*event.screen_offset).meta.get("option")
            if index is not None and index < len(self.shown):
                self._list.highlighted = index
                self._choose(self.shown[index])
            return True
        return False

    def take_key(self, event: events.Key, action: str | None) -> None:
        key, highlighted = event.key, self._list.highlighted
        if key == "up" or action == "up":
            self._list.action_cursor_up()
        elif key == "down" or action == "down":
            self._list.action_cursor_down()
        elif key in ("home", "pageup"):
            self._list.action_first()
        elif key in ("end", "pagedown"):
            self._list.action_last()
        elif (key == "enter" or action == "choose") and highlighted is not None:
            self._choose(self.shown[highlighted])
        elif shortcuts := [choice for choice in self.shown if action and choice.shortcut == action]:
            self._choose(shortcuts[0])
        else:
            super().take_key(event, action)

    def _choose(self, choice: Choice) -> None:
        if choice.stays_open:
            choice.run()
            self.relist()
        else:
            self.close(choice.run)


def confirmation(context: Context, title: str, note: str, yes: Choice, no: str) -> ChoiceDialog:
    """It starts on "no", since the key that opened it may have been a slip."""
    return ChoiceDialog(context, title, lambda: [Choice(no, lambda: None), yes], note)
