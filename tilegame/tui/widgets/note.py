"""A few paragraphs."""

from collections.abc import Iterable
from typing import NamedTuple

from tilegame.render.lines import Lines, wrapped
from tilegame.render.style import RenderStyle, Tone
from tilegame.tui.context import Context
from tilegame.tui.widgets.canvas import Canvas

FIRST_TIME = "The first time takes a few seconds."


class Paragraph(NamedTuple):
    text: str
    tone: Tone = "plain"
    bold: bool = False


def draw_paragraphs(paragraphs: Iterable[Paragraph], width: int, style: RenderStyle) -> Lines:
    return [
        line
        for text, tone, bold in paragraphs
        for line in wrapped(text, width, style.tone(tone), bold)
    ]


class Note(Canvas):
    def __init__(self, context: Context, id: str | None = None) -> None:
        super().__init__(context, id)
        self._paragraphs: tuple[Paragraph, ...] = ()

    def show(self, *paragraphs: Paragraph) -> None:
        self._paragraphs = paragraphs
        self.repaint()

    def paint(self, width: int, height: int) -> Lines:
        return draw_paragraphs(self._paragraphs, width, self.look)
