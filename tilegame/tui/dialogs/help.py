"""The rules, and the keys of the screen underneath."""

from rich.text import Text

from tilegame.render.style import RenderStyle
from tilegame.tui.dialogs.base import TextDialog
from tilegame.tui.keymap import ACTIONS, Keymap

_RULES = """\
Place the three pieces anywhere they fit, in any order; they do not turn. Then you get three more. \
Full rows and columns clear, and nothing falls. The game ends when no piece in your hand fits.
A piece scores a point a cell. Clearing 1, 2, 3, 4, 5 or 6 lines at once adds 10, 30, 60, 100, \
150 or 210."""

_ABOUT = {
    "play": """\
Drag a piece to the board, or click it and then the board. + shows where it lands, × that it does \
not fit, and ◆ the lines it would clear.
Danger is the exact chance that a fresh hand could not be placed in full on the board as it is. \
Hints and undo mark a game as assisted, and it is ranked apart. Every move is saved.""",
    "watch": """\
All agents get the same hands, and • marks the last piece placed. The mean counts finished games. \
A bandit explores when it picks an arm that does not have the best mean reward.""",
    "review": """\
A move is judged by the best way to finish its hand, never by later hands. Risk is the planner's \
estimate of the chance that a player who gets one piece at a time soon loses from there. \
▼ marks the worst moves; numbers show the order of the planner's.""",
    "stats": "Export writes the game as a record in the folder that you started tilegame from.",
    "solve": """\
Click or drag to fill cells, and click three pieces. The numbers show the order of the best plan. \
Apply it, and enter the next hand. Click a piece in the hand to take it out.""",
}


def help_dialog(place: str, keymap: Keymap, style: RenderStyle) -> TextDialog:
    heading, text = f"bold {style.accent}", Text()
    text.append("Rules\n", heading).append(f"{_RULES}\n\n")
    text.append("This screen\n", heading).append(f"{_ABOUT[place]}\n\n")
    text.append("Keys", heading)
    keys = [(keymap.labels(name), a.meaning) for name, a in ACTIONS.items() if place in a.places]
    for labels, meaning in [*keys, ("Ctrl+P", "Command palette")]:
        text.append(f"\n{labels:<13}", "bold").append(meaning)
    return TextDialog("Help", text)
