"""What every full screen has: a title bar, a key bar, keys, and a least size."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, ClassVar, cast

from textual import events
from textual.app import ComposeResult
from textual.geometry import Region
from textual.screen import Screen
from textual.widget import Widget

from tilegame.errors import TilegameError
from tilegame.render.lines import Line, centred, fitted, gap, styled, width_of
from tilegame.render.style import RenderStyle
from tilegame.tui.widgets.canvas import Canvas
from tilegame.tui.widgets.key_bar import KeyBar, KeyHint
from tilegame.tui.workers.latest import LatestOnlyWorker

if TYPE_CHECKING:
    from tilegame.tui.app import TilegameApp

Command = tuple[str, str]
"""A title for the menu and the command palette, and the name of an action."""


class GameScreen(Screen[None]):
    """To add a screen: name its place in `keys`, and fill in the five methods that raise."""

    PLACE: ClassVar[str]

    def __init__(self) -> None:
        super().__init__()
        self.title_bar, self.key_bar = Canvas("title-bar"), KeyBar("key-bar")
        self.too_small = Canvas("too-small")
        self._errands: list[LatestOnlyWorker] = []
        self._arranged = False

    def parts(self) -> Iterable[Widget]:
        raise NotImplementedError

    def arrange_parts(self, room: Region) -> None:
        raise NotImplementedError

    def draw_parts(self) -> None:
        raise NotImplementedError

    def heading(self) -> tuple[str, Line]:
        """The title, and what stands at the right of it."""
        raise NotImplementedError

    def key_hints(self) -> list[KeyHint]:
        raise NotImplementedError

    def least_size(self) -> tuple[int, int]:
        return 80, 22

    def commands(self) -> list[Command]:
        return []

    @property
    def tilegame(self) -> "TilegameApp":
        return cast("TilegameApp", self.app)

    @property
    def style(self) -> RenderStyle:
        return self.tilegame.style

    @property
    def usable(self) -> bool:
        """In view: neither under a dialog nor hidden for lack of room."""
        return self._arranged and self.app.screen is self and not self.too_small.display

    def hint(self, action: str, meaning: str) -> KeyHint:
        return KeyHint(self.tilegame.keymap.label(action), meaning, action)

    def errand(self, on_error: Callable[[TilegameError], None] | None = None) -> LatestOnlyWorker:
        self._errands.append(LatestOnlyWorker(self, on_error or self.tilegame.report))
        return self._errands[-1]

    def compose(self) -> ComposeResult:
        yield from (self.title_bar, *self.parts(), self.key_bar, self.too_small)

    def on_mount(self) -> None:
        self.rearrange()

    def on_resize(self) -> None:
        self.rearrange()

    def on_screen_resume(self) -> None:
        self.rearrange()

    def on_unmount(self) -> None:
        self._arranged = False
        for errand in self._errands:
            errand.cancel()

    def rearrange(self) -> None:
        (width, height), (least_width, least_height) = self.app.size, self.least_size()
        self.too_small.display = width < least_width or height < least_height
        self.too_small.put(0, 0, width, height)
        if self.too_small.display:
            need = f"It is {width}×{height}, and needs {least_width}×{least_height}."
            message = self.too_small.wrap("Terminal too small", bold=True) + self.too_small.wrap(
                need
            )
            self.too_small.draw(centred(message, width, max(height, len(message))))
        width, height = max(width, least_width), max(height, least_height)
        self.title_bar.put(0, 0, width, 1)
        self.key_bar.put(0, height - 1, width, 1)
        self.arrange_parts(Region(0, 1, width, height - 2))
        self._arranged = True
        self.redraw()

    def settings_changed(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        if not self._arranged:
            return
        title, right = self.heading()
        left = [styled(" 1010! ", self.style.accent, bold=True), styled(f" {title}")]
        room = max(0, self.title_bar.area.width - width_of([right]) - 2)
        self.title_bar.draw([[*fitted(left, room), gap(1), *right]])
        last = [self.hint("menu", "menu"), self.hint("help", "help"), self.hint("quit", "quit")]
        self.key_bar.show([*self.key_hints(), *last], self.style)
        self.draw_parts()

    def perform(self, action: str) -> None:
        getattr(self, f"action_{action}")()
        self.redraw()

    def on_key(self, event: events.Key) -> None:
        action = self.tilegame.keymap.action(self.PLACE, event.key)
        if self.app.screen is not self:  # typed ahead, for whatever has opened since
            event.stop()
            self.app.post_message(events.Key(event.key, event.character))
        elif action:
            event.stop()
            if self.usable or action == "quit":
                self.perform(action)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self.usable and event.button == 1:
            bars = (bar for bar in self.query(KeyBar) if bar.display)
            if action := next(filter(None, (b.action_at(event.screen_offset) for b in bars)), None):
                self.perform(action)
            else:
                self.pressed(event)
                self.redraw()

    def pressed(self, event: events.MouseDown) -> None:
        """The left button went down somewhere other than on a key bar."""

    def action_back(self) -> None:
        self.tilegame.go_back()

    def action_menu(self) -> None:
        self.tilegame.open_menu()

    def action_help(self) -> None:
        self.tilegame.open_help()

    def action_quit(self) -> None:
        self.app.exit()
