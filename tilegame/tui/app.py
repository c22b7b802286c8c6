"""The application: settings, and the ways from one screen to another."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from rich.text import Text
from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter

from ai.agent import Agent
from ai.registry import AgentOptions, build_agent
from tilegame.engine.deal import Deal
from tilegame.engine.rng import fresh_seed
from tilegame.errors import TilegameError
from tilegame.modes.session import Session
from tilegame.storage.games import SavedGames
from tilegame.storage.models import usual_model
from tilegame.storage.resume import GameRequest
from tilegame.storage.settings import Settings, load_settings, save_settings
from tilegame.tui.autosave import Autosave
from tilegame.tui.dialogs.base import Choice, ChoiceDialog, Dialog, TextDialog
from tilegame.tui.dialogs.command_palette import CommandPalette
from tilegame.tui.dialogs.help import help_dialog
from tilegame.tui.dialogs.settings import setting_choices
from tilegame.tui.keymap import Keymap
from tilegame.tui.menus import main_choices
from tilegame.tui.screens.base import GameScreen
from tilegame.tui.screens.match import MatchScreen
from tilegame.tui.screens.review import ReviewScreen
from tilegame.tui.screens.solo import SoloScreen
from tilegame.tui.screens.solve import SolveScreen
from tilegame.tui.screens.stats import StatsScreen
from tilegame.tui.screens.watch import WatchScreen
from tilegame.tui.theme import AsciiFilter, style_for, textual_themes

_ASCII = AsciiFilter()


class TilegameApp(App[None]):
    TITLE = "tilegame"
    CSS_PATH = "app.tcss"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+p", "palette", priority=True),
    ]
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, first: GameRequest | Callable[[], GameScreen]) -> None:
        self.settings, self.keymap = Settings(), Keymap({})
        super().__init__()
        self._first = first
        self._asked_deal = first.deal if isinstance(first, GameRequest) else None
        self.autosave = Autosave(SavedGames(), self.tell)
        self.style = style_for(self.settings, not self.no_color)
        self.session: Session | None = None
        """The game played last."""
        self.daily: Session | None = None
        self.last_error: TilegameError | None = None

    def on_mount(self) -> None:
        for theme in textual_themes():
            self.register_theme(theme)
        try:
            self._adopt(load_settings())
        except TilegameError as error:
            self.tell(f"Your settings are not in use: {error}.")
            self._adopt(Settings())
        if isinstance(self._first, GameRequest):
            self.start(self._first)
        else:
            self.push_screen(self._first())

    def on_unmount(self) -> None:
        self.autosave.games.close()

    def _adopt(self, settings: Settings) -> None:
        self.keymap, self.settings = Keymap(settings.keys), settings
        self.style = style_for(settings, not self.no_color)
        self.theme = f"tilegame-{settings.theme}"
        self.animation_level = "basic" if settings.animations else "none"

    @property
    def deal(self) -> Deal:
        """For new games: that of the command line, until the setting is changed."""
        return self._asked_deal or self.settings.deal

    def change_settings(self, **changes: Any) -> None:
        self._asked_deal = changes.get("deal", self._asked_deal)
        self._adopt(replace(self.settings, **changes))
        for screen in self.screen_stack:
            if isinstance(screen, GameScreen):
                screen.settings_changed()
            for widget in screen.query("*"):
                widget.refresh()
        try:
            save_settings(**changes)
        except TilegameError as error:
            self.tell(f"The change was not saved: {error}.")

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *([_ASCII] if self.settings.ascii else [])]

    def action_palette(self) -> None:
        if not isinstance(self.screen, Dialog):
            settings = [choice._replace(stays_open=False) for choice in setting_choices(self)]
            self.push_screen(CommandPalette([*main_choices(self), *settings]))

    def tell(self, notice: str) -> None:
        self.notify(notice, markup=False, timeout=10)

    def report(self, error: TilegameError) -> None:
        self.last_error = error
        message = str(error)
        self.push_screen(TextDialog("Something went wrong", Text(message[0].upper() + message[1:])))

    @property
    def game_screen(self) -> GameScreen:
        """The topmost full screen, under any dialogs."""
        return self._game_screens()[-1]

    @property
    def can_go_back(self) -> bool:
        return len(self._game_screens()) > 1

    def _game_screens(self) -> list[GameScreen]:
        return [screen for screen in self.screen_stack if isinstance(screen, GameScreen)]

    def go_back(self) -> None:
        if self.can_go_back:
            self.pop_screen()

    def start(self, request: GameRequest) -> None:
        self.play(self.autosave.start(request, self.deal))

    def play(self, session: Session) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self.session, self.daily = session, session if session.day else self.daily
        self.push_screen(MatchScreen(session) if session.match else SoloScreen(session))

    def play_again(self) -> None:
        """Another game like the one on screen. One that is under way is left only on purpose."""
        old = self.session
        assert old
        deal, match = old.game.dealer.deal, old.match
        request = (
            GameRequest(old.opponent, match.rounds, not match.rounds, deal=deal)
            if match
            else GameRequest()
        )

        def begin() -> None:
            if not old.day:  # the daily game can be gone back to
                self.autosave.set_aside(old)
            self.play(request.fresh(self.deal))

        if old.finished or not old.game.actions:
            begin()
        else:
            choices = [Choice("Start a new game", begin), Choice("Keep playing", lambda: None)]
            note = "This game stays in your history, and you can continue it from there."
            self.push_screen(ChoiceDialog("New game", lambda: choices, note))

    def _open(self, screen: GameScreen) -> None:
        """Screens of one kind do not pile up."""
        while any(type(other) is type(screen) for other in self.screen_stack):
            self.pop_screen()
        self.push_screen(screen)

    def open_menu(self) -> None:
        choices = main_choices(self)
        self.push_screen(ChoiceDialog("Menu", lambda: choices))

    def open_help(self) -> None:
        self.push_screen(help_dialog(self.game_screen.PLACE, self.keymap, self.style))

    def open_review(self, session: Session, name: str) -> None:
        self._open(ReviewScreen(session.game, name, session.awaits_player))

    def open_stats(self) -> None:
        try:
            self._open(StatsScreen(self.autosave.games))
        except TilegameError as error:
            self.report(error)

    def open_solver(self) -> None:
        self._open(SolveScreen())

    def open_watch(self, name: str) -> None:
        def build() -> list[Agent]:
            return [build_agent(name, AgentOptions(model=usual_model(name)))]

        self._open(WatchScreen([name], build, self.deal, fresh_seed()))
