"""The keys of the screen underneath, what it shows, and the rules."""

from rich.console import Group
from rich.table import Table
from rich.text import Text

from tilegame.tui.context import Context
from tilegame.tui.dialogs.base import TextDialog
from tilegame.tui.keymap import ACTIONS

_RULES = """\
Place the three pieces anywhere they fit, in any order; they do not turn. Then you get three more. \
Full rows and columns clear, and nothing falls. The game ends when no piece in your hand fits.
A piece scores a point a cell. Clearing 1, 2, 3, 4, 5 or 6 lines at once adds 10, 30, 60, 100, \
150 or 210."""
_TOGETHER = {
    "pick_1": (("pick_1", "pick_2", "pick_3"), "Pick a piece"),
    "far_left": (("far_left", "far_right", "far_up", "far_down"), "Jump to that edge"),
}


def help_dialog(context: Context, actions: list[str], about: str) -> TextDialog:
    title = f"bold {context.style.accent}"
    keys = Table.grid(padding=(0, 2))
    folded = {name for names, _ in _TOGETHER.values() for name in names[1:]}
    for action in actions:
        if action not in folded:
            names, meaning = _TOGETHER.get(action, ((action,), ACTIONS[action].meaning))
            first, *others = map(context.keymap.labels, names)
            labels = " ".join([first, *(label.removeprefix("Shift+") for label in others)])
            keys.add_row(Text(labels, "bold"), Text(meaning))
    keys.add_row(Text("Ctrl+P", "bold"), "Command palette")
    text = Text.assemble(("\nThis screen\n", title), about, ("\n\nRules\n", title), _RULES)
    return TextDialog(context, "Help", Group(Text("Keys", title), keys, text))
