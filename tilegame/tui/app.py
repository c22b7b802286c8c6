"""The application: it takes input in order, and goes from one screen to another."""

import asyncio
import signal
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, ClassVar

from rich.console import RenderableType
from textual import events
from textual.app import App, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.screen import Screen

from tilegame.engine.deal import Deal
from tilegame.errors import TilegameError, harmless
from tilegame.modes.daily import Daily
from tilegame.modes.request import GameRequest
from tilegame.modes.session import Session
from tilegame.tui import menus
from tilegame.tui.context import Context
from tilegame.tui.dialogs.base import Dialog, TextDialog
from tilegame.tui.keymap import key_of
from tilegame.tui.messages import ErrorRaised, GameRequested, ScreenRequested, SessionRequested
from tilegame.tui.screens.base import GameScreen
from tilegame.tui.screens.registry import screen_for
from tilegame.tui.terminal import stop_job
from tilegame.tui.theme import AsciiFilter, textual_themes

First = GameRequest | Callable[[Context], GameScreen]
_ASCII = AsciiFilter()
_NOT_LATIN = "Letter keys need a Latin layout. F1 lists the other keys, and F10 can rebind them."


class TilegameApp(App[None]):
    TITLE = "tilegame"
    CSS_PATH = "app.tcss"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+p", "palette", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, first: First, deal: Deal | None = None, unicode: bool = True) -> None:
        self._in_ascii = not unicode
        super().__init__()
        self._first, self._inbox = first, deque[events.Event]()
        self.context = Context(self._receive, self._tell, not self.no_color, unicode, deal)
        self.session: Session | None = None
        """The game played last."""
        self.played_daily: Daily | None = None
        self.last_error: TilegameError | None = None
        self.crashed = False

    async def on_mount(self) -> None:
        for theme in textual_themes():
            self.register_theme(theme)
        self.context.load()
        self.on_settings_changed()
        if isinstance(self._first, GameRequest):
            await self.on_game_requested(GameRequested(self._first))
        else:
            self.push_screen(self._first(self.context))

    def panic(self, *renderables: RenderableType) -> None:
        """Textual sets no exit status when it is its input thread that has crashed."""
        self.crashed = True
        super().panic(*renderables)

    def action_suspend_process(self) -> None:
        """Textual's own stops this process alone, which is not enough under `make`."""
        if hasattr(signal, "SIGTSTP"):
            with suppress(SuspendNotSupported), self.suspend():
                stop_job()

    def _tell(self, notice: str) -> None:
        self.notify(harmless(notice), markup=False, timeout=10)

    def _receive(self, message: events.Event) -> None:
        """Textual's own queue would put a message behind the keys that were typed ahead."""
        self._inbox.append(message)
        self.call_next(self._read_inbox)

    async def _read_inbox(self) -> None:
        while self._inbox:
            await super().on_event(self._inbox.popleft())
            while self.is_running and not self.screen.is_mounted:
                await asyncio.sleep(0)

    async def on_event(self, event: events.Event) -> None:
        """Each key or click has its whole effect before the next one is looked at."""
        if not isinstance(event, events.InputEvent | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        await self._read_inbox()
        while self.is_running and not self.screen.is_mounted:
            await asyncio.sleep(0)
        screen = self.screen
        if not isinstance(screen, GameScreen | Dialog):
            return
        if isinstance(event, events.Key):
            if (key := key_of(event)) is None:
                return
            event = events.Key(screen.resolve_key(key), event.character)
            if isinstance(screen, GameScreen) and screen.is_foreign_letter(event.key):
                self.clear_notifications()
                self._tell(_NOT_LATIN)
        if not screen.take_input(event):
            await super().on_event(event)
        if isinstance(screen, GameScreen) and isinstance(event, events.Key):
            screen.redraw()

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *[_ASCII] * self._in_ascii]

    @property
    def _game_screens(self) -> list[GameScreen]:
        return [screen for screen in self.screen_stack if isinstance(screen, GameScreen)]

    def on_settings_changed(self) -> None:
        settings, self._in_ascii = self.context.settings, self.context.style.ascii
        self.theme = f"tilegame-{settings.theme}"
        self.animation_level = "basic" if settings.animations else "none"
        self.set_keymap(self.context.keymap.changes())
        for screen in self.screen_stack:
            if isinstance(screen, GameScreen):
                screen.settings_changed()
            for widget in screen.query("*"):
                widget.refresh()

    async def on_game_requested(self, message: GameRequested) -> None:
        await self._show(self.context.autosave.start(message.request, self.context.deal))

    async def on_session_requested(self, message: SessionRequested) -> None:
        await self._show(self.context.autosave.switch_to(message.session))

    async def _show(self, session: Session) -> None:
        """A session has one screen: it keeps the one that it has, and any other is gone first."""
        is_open = session is self.session
        screens_kept = 2 if is_open else 1  # Textual's own is at the bottom
        while len(self.screen_stack) > screens_kept:
            await self.pop_screen()
        if not is_open:
            self.session = session
            self.push_screen(screen_for(session, self.context))
        if isinstance(session, Daily):
            self.played_daily = session

    def on_screen_requested(self, message: ScreenRequested) -> None:
        screen: Screen[Any] = message.screen
        if isinstance(screen, Dialog):
            self.push_screen(screen, lambda action: action and action())
            return
        while any(type(other) is type(screen) for other in self.screen_stack):
            self.pop_screen()  # screens of one kind do not pile up
        self.push_screen(screen)

    def on_menu_requested(self) -> None:
        self._receive(ScreenRequested(menus.main_menu(self._game_screens[-1])))

    def action_palette(self) -> None:
        if isinstance(self.screen, GameScreen):
            self._receive(ScreenRequested(menus.command_palette(self.screen)))

    def on_error_raised(self, message: ErrorRaised) -> None:
        self.last_error, text = message.error, harmless(str(message.error))
        self.push_screen(
            TextDialog(self.context, "Something went wrong", text[0].upper() + text[1:])
        )
