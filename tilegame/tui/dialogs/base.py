"""The frame that all dialogs share, and the two plainest ones."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from tilegame.errors import harmless
from tilegame.tui.context import Context
from tilegame.tui.keymap import bind
from tilegame.tui.widgets.choices import Choice, Choices

_NARROW = 45


def plain(content: RenderableType) -> RenderableType:
    return Text(harmless(content)) if isinstance(content, str) else content


class Dialog(ModalScreen[None]):
    KEY_CONTEXT: ClassVar[str | None] = "list"
    KEYS: ClassVar[str] = "Enter chooses · Esc closes"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close"),
        bind("back", action="close"),
        bind("menu", action="close"),
        bind("help", action="close"),
        bind("quit", action="app.quit"),
    ]

    def __init__(self, context: Context, title: str) -> None:
        super().__init__()
        self.context = context
        self.heading = title

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = Content(harmless(self.heading))
            box.border_subtitle = self.KEYS
            yield from self.contents()

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()


class _Page(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("up", action="scroll_up"),
        bind("down", action="scroll_down"),
        Binding("enter", "screen.close"),
    ]


class TextDialog(Dialog):
    KEYS = "↑↓ scroll · Esc closes"

    def __init__(self, context: Context, title: str, content: RenderableType) -> None:
        super().__init__(context, title)
        self._content = content

    def contents(self) -> ComposeResult:
        yield _Page(Static(plain(self._content)))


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
        self._choices = choices
        self._start = start
        self.list = Choices()
        self._note = Static(plain(note), classes="note")
        self._note.display = bool(note)

    def contents(self) -> ComposeResult:
        yield self._note
        yield self.list

    def on_mount(self) -> None:
        self.relist(self._start)
        self.set_class(max(len(choice.label) for choice in self.list.shown) < _NARROW, "narrow")

    def say(self, note: RenderableType) -> None:
        self._note.update(plain(note))

    def relist(self, highlight: int | None = None) -> None:
        self.list.show(self._choices(), highlight)

    def on_choices_chosen(self, message: Choices.Chosen) -> None:
        choice = message.choice
        if not self.is_active:  # as after the first of two quick clicks
            return
        if choice.stays_open:
            choice.run()
            self.relist()
        else:
            self.dismiss()
            choice.run()


def confirmation(context: Context, title: str, note: str, yes: Choice, no: str) -> ChoiceDialog:
    """It starts on "no", since the key that opened it may have been a slip."""
    return ChoiceDialog(context, title, lambda: [Choice(no, lambda: None), yes], note)
