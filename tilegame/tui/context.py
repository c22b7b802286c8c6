"""What every screen is given: the settings, the saved games, and a way to tell the app."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from textual.message import Message
from textual.screen import Screen

from tilegame.engine.deal import Deal
from tilegame.errors import TilegameError
from tilegame.storage.autosave import Autosave
from tilegame.storage.games import SavedGames
from tilegame.storage.settings import Settings, load_settings, save_settings, settings_path
from tilegame.storage.write_queue import Write, WriteQueue
from tilegame.tui.keymap import Keymap
from tilegame.tui.messages import ErrorRaised, ScreenRequested, SettingsChanged
from tilegame.tui.theme import style_for

_LOCK_SECONDS = 0.4


class Context:
    def __init__(
        self,
        post: Callable[[Message], object],
        notify: Callable[[str], None],
        colour: bool = True,
        unicode: bool = True,
        deal: Deal | None = None,
    ) -> None:
        """`colour` and `unicode` say what the terminal can do, and `deal` is the command line's."""
        self.post = post
        self.notify = notify
        self._colour = colour
        self._unicode = unicode
        self._deal = deal
        self.storage = WriteQueue(SavedGames(timeout=_LOCK_SECONDS), notify)
        self.autosave = Autosave(self.storage, notify)
        self._adopt(Settings())

    def load(self) -> None:
        try:
            self._adopt(load_settings())
        except TilegameError as error:
            self.notify(f"Your settings are not in use: {error}.")

    def _adopt(self, settings: Settings) -> None:
        self.keymap = Keymap(settings.keys)
        self.settings = settings
        self.style = style_for(settings, self._colour, self._unicode)

    @property
    def deal(self) -> Deal:
        """For new games: that of the command line, until the setting is changed."""
        return self._deal or self.settings.deal

    def open(self, screen: Screen[Any]) -> None:
        self.post(ScreenRequested(screen))

    def show_error(self, error: TilegameError) -> None:
        self.post(ErrorRaised(error))

    def change(self, name: str, value: Any) -> None:
        self._adopt(replace(self.settings, **{name: value}))
        if name == "deal":
            self._deal = None
        self.post(SettingsChanged())
        write = Write("your settings", lambda _: save_settings(**{name: value}), settings_path())
        self.storage.write(("setting", name), write)

    def _newest_keys(self, _: SavedGames) -> dict[str, str]:
        """Another window may have changed them."""
        if self.storage.is_waiting(("setting", "keys")):
            return self.settings.keys
        return load_settings().keys

    def rebind(self, action: str, key: str) -> None:
        keys = self.storage.ask(self._newest_keys, self.settings.keys)
        self.change("keys", keys | Keymap(keys).changes_to_bind(action, key))

    def close(self) -> list[str]:
        """Save what is left. Returns a message for whatever could not be saved."""
        self.autosave.save_clock()
        return self.storage.close()
