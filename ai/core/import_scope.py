"""Lets agents in different folders each import a `helper.py` of their own."""

import sys
import threading
from pathlib import Path
from types import ModuleType

_lock = threading.Lock()
_active: Path | None = None
_put_away: dict[Path, dict[str, ModuleType]] = {}
_modules_at_entry: set[str] = set()


def enter_folder(folder: Path | None) -> None:
    """From now on, imports see this folder and its modules, and no other agent's."""
    global _active, _modules_at_entry
    if folder == _active:
        return
    with _lock:
        if _active:
            _leave(_active)
        _active = folder
        if folder:
            _modules_at_entry = set(sys.modules)
            sys.modules.update(_put_away.pop(folder, {}))
            # After the installed packages, but ahead of the current folder.
            if sys.path[-1] == str(Path.cwd()):
                sys.path.insert(-1, str(folder))
            else:
                sys.path.append(str(folder))


def _leave(folder: Path) -> None:
    if str(folder) in sys.path:
        sys.path.remove(str(folder))
    own = {}
    for name in sys.modules.keys() - _modules_at_entry:
        top = name.partition(".")[0]
        file = getattr(sys.modules[name], "__file__", None) or ""
        if file.startswith(str(folder / top)):
            own[name] = sys.modules.pop(name)
    _put_away[folder] = own
