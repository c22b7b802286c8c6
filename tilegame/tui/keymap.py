"""Every action that a key can have. A screen performs `name` with its method `action_<name>`."""

from collections.abc import Mapping
from typing import NamedTuple

from tilegame.errors import TilegameError

PLACES = ("play", "watch", "review", "stats", "solve")
_BOARDS = ("play", "review", "stats", "solve")
_ARROWS = ("left", "right", "up", "down")
RESERVED = ("ctrl+c", "ctrl+p", "ctrl+q")


class Action(NamedTuple):
    keys: str
    meaning: str
    places: tuple[str, ...]


ACTIONS = {
    "left": Action("left,h", "Move left", _BOARDS),
    "right": Action("right,l", "Move right", _BOARDS),
    "up": Action("up,k", "Move up", _BOARDS),
    "down": Action("down,j", "Move down", _BOARDS),
    "pick_1": Action("1", "Pick the first piece", ("play",)),
    "pick_2": Action("2", "Pick the second piece", ("play",)),
    "pick_3": Action("3", "Pick the third piece", ("play",)),
    "next": Action("tab", "Next piece or page", ("play", "stats", "solve")),
    "previous": Action("shift+tab", "Previous piece or page", ("play", "stats")),
    "choose": Action("enter,space", "Place or choose", ("play", "stats", "solve")),
    "hint": Action("i", "Hint; again for the whole hand", ("play",)),
    "undo": Action("u", "Undo", ("play", "solve")),
    "gauge": Action("g", "Danger gauge on or off", ("play",)),
    "new": Action("n", "New game", ("play", "watch")),
    "review": Action("r", "Review this game", ("play",)),
    "stats": Action("s", "Stats and history", ("play",)),
    "pause": Action("space,p", "Pause or play", ("watch", "review")),
    "step": Action("right,full_stop,s", "One move", ("watch",)),
    "faster": Action("plus,equals_sign,up", "Faster", ("watch",)),
    "slower": Action("minus,down", "Slower", ("watch",)),
    "thoughts": Action("v", "Show Q-values or the plan", ("watch",)),
    "first": Action("home", "Go to the start", ("review", "stats")),
    "last": Action("end", "Go to the end", ("review", "stats")),
    "page_back": Action("pageup", "A page back", ("review", "stats")),
    "page_on": Action("pagedown", "A page on", ("review", "stats")),
    "mistake": Action("w,tab", "Next of the worst moves", ("review",)),
    "retry": Action("t", "Try again from here", ("review",)),
    "continue": Action("c", "Continue this game", ("stats",)),
    "export": Action("e", "Export as a record", ("stats",)),
    "apply": Action("a", "Apply the whole plan", ("solve",)),
    "take_back": Action("backspace", "Take back a piece", ("solve",)),
    "clear": Action("c", "Clear the board", ("solve",)),
    "back": Action("escape", "Put down, or go back", PLACES),
    "menu": Action("m", "Menu", PLACES),
    "help": Action("question_mark,f1", "Help", PLACES),
    "quit": Action("q", "Quit", PLACES),
}

_SHOWN_AS = {
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "question_mark": "?",
    "full_stop": ".",
    "plus": "+",
    "equals_sign": "=",
    "minus": "-",
    "escape": "Esc",
    "pageup": "PgUp",
    "pagedown": "PgDn",
}


def key_label(key: str) -> str:
    return _SHOWN_AS.get(key, key if len(key) == 1 else key.title())


class Keymap:
    def __init__(self, rebound: Mapping[str, str]) -> None:
        """Raises TilegameError if one key would do two things on one screen."""
        self._keys = {
            name: [_spelling(key) for key in rebound.get(name, action.keys).split(",")]
            for name, action in ACTIONS.items()
        }
        self._actions: dict[tuple[str, str], str] = {}
        for name, keys in self._keys.items():
            for key in keys:
                if key in RESERVED:
                    raise TilegameError(f"{key_label(key)} cannot be rebound")
                for place in ACTIONS[name].places:
                    other = self._actions.setdefault((place, key), name)
                    if other != name:
                        both = f'"{ACTIONS[other].meaning}" and "{ACTIONS[name].meaning}"'
                        raise TilegameError(f"{key_label(key)} cannot be both {both}")

    def action(self, place: str, key: str) -> str | None:
        """A capital does what its small letter does, unless it has an action of its own."""
        return self._actions.get((place, key)) or self._actions.get((place, key.lower()))

    def changes_to_bind(self, action: str, key: str) -> dict[str, str]:
        """The new keys of each action affected. Arrows stay, and a key in use is swapped."""
        own = self._keys[action]
        changes = {action: [key, *(old for old in own if old in _ARROWS and old != key)]}
        freed = [old for old in own if old not in changes[action]]
        for place in ACTIONS[action].places:
            if (other := self._actions.get((place, key), action)) != action:
                left = [old for old in self._keys[other] if old != key]
                changes[other] = left or freed[-1:] or [key]
        return {name: ",".join(keys) for name, keys in changes.items()}

    def label(self, action: str) -> str:
        return key_label(self._keys[action][0])

    def labels(self, action: str) -> str:
        return " ".join(map(key_label, self._keys[action]))


def _spelling(typed: str) -> str:
    key = typed.strip()
    return key if len(key) == 1 else key.lower()
