"""Draws a terminal's contents, as `tmux capture-pane -e` prints them, into an image."""

from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.ansi import AnsiDecoder
from rich.color import Color
from rich.console import Console

from tilegame.render.style import mix

WIDTH = 10
HEIGHT = 20
_BACKGROUND = "#121212"
_TEXT = "#eeeeee"
# Terminals draw these to fill the cell exactly, which a font does not.
_EIGHTHS = {block: level for level, block in enumerate("▁▂▃▄▅▆▇█", 1)}


@cache
def _font(name: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf", f"{name}.ttf"), 16.5)


def _hex(colour: Color | None, default: str) -> str:
    return colour.get_truecolor().hex if colour and not colour.is_default else default


def picture(screen: str) -> Image.Image:
    lines = list(AnsiDecoder().decode(screen.removesuffix("\n")))
    console = Console()
    size = WIDTH * max(line.cell_len for line in lines), HEIGHT * len(lines)
    image = Image.new("RGB", size, _BACKGROUND)
    pen = ImageDraw.Draw(image)
    for row, line in enumerate(lines):
        for column, mark in enumerate(line.plain):
            style = line.get_style_at_offset(console, column)
            x = column * WIDTH
            y = row * HEIGHT
            corner = x + WIDTH - 1, y + HEIGHT - 1
            ink = _hex(style.color, _TEXT)
            paper = _hex(style.bgcolor, _BACKGROUND)
            pen.rectangle(((x, y), corner), paper)
            if style.dim:
                ink = mix(ink, paper, 0.4)
            if style.underline:
                pen.rectangle(((x, y + HEIGHT - 2), (x + WIDTH - 1, y + HEIGHT - 2)), ink)
            if mark == "▀":
                pen.rectangle(((x, y), (x + WIDTH - 1, y + HEIGHT // 2 - 1)), ink)
            elif mark == "▕":
                pen.rectangle(((x + WIDTH - 1, y), corner), ink)
            elif mark in _EIGHTHS:
                pen.rectangle(((x, y + HEIGHT - HEIGHT * _EIGHTHS[mark] // 8), corner), ink)
            elif mark != " ":
                face = "DejaVuSansMono-Bold" if style.bold else "DejaVuSansMono"
                pen.text((x, y), mark, ink, _font("DejaVuSans" if mark >= "\u2800" else face))
    return image
