"""What screens and dialogs tell the app."""

from dataclasses import dataclass
from typing import Any

from textual.events import Event
from textual.screen import Screen

from tilegame.errors import TilegameError
from tilegame.modes.request import GameRequest
from tilegame.modes.session import Session


@dataclass
class GameRequested(Event):
    """Resume the saved game that answers the request, or start one."""

    request: GameRequest


@dataclass
class SessionRequested(Event):
    session: Session


@dataclass
class ScreenRequested(Event):
    """Open a screen or a dialog over the present one."""

    screen: Screen[Any]


class MenuRequested(Event):
    pass


class SettingsChanged(Event):
    pass


@dataclass
class ErrorRaised(Event):
    error: TilegameError
