"""Turns the player's settings into colours and characters for Textual."""

from dataclasses import replace

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import Theme

from tilegame.storage.settings import Settings
from tilegame.tui.drawing.ascii import to_ascii
from tilegame.tui.drawing.look import DARK, LIGHT, Look

_LOOKS = {"dark": DARK, "light": LIGHT}


def look_for(settings: Settings, colour: bool) -> Look:
    look = _LOOKS[settings.theme]
    return replace(look, palette=settings.palette, ascii=settings.ascii, colour=colour)


def textual_themes() -> list[Theme]:
    return [
        Theme(
            f"tilegame-{name}",
            primary=look.accent,
            accent=look.accent,
            warning=look.warning,
            error=look.bad,
            foreground=look.text,
            background=look.background,
            surface=look.panel,
            panel=look.panel,
            dark=look is DARK,
        )
        for name, look in _LOOKS.items()
    ]


class AsciiFilter(LineFilter):
    """Applied to all that is drawn, so that no widget has to know of ASCII mode."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [segment._replace(text=to_ascii(segment.text)) for segment in segments]
