"""Loads a user's own classes and functions, and turns their failures into plain reports."""

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from tilegame.errors import TilegameError
from tilegame.io.paths import user_path


class UserCodeError(TilegameError):
    """A user's agent, policy or reward raised an exception or broke the rules."""


@contextmanager
def blamed_on(kind: str, name: str, when: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        module = _file_of(name).stem
        own = [frame for frame in frames if Path(frame.filename).stem == module]
        where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
        cause = f"{type(error).__name__}: {error}"
        raise UserCodeError(f"the {kind} {name} failed {when}{where}: {cause}") from error


def load_object(kind: str, name: str) -> Any:
    """What `module:name` stands for. The module may be a file, from the current folder."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    with blamed_on(kind, name, "to load"):
        return getattr(_import(name), name.rpartition(":")[2])


def _module_name(name: str) -> str:
    return name.rpartition(":")[0].removesuffix(".py")


def _file_of(name: str) -> Path:
    module = _module_name(name)
    is_path = "/" in module or "\\" in module
    return user_path(f"{module if is_path else module.replace('.', '/')}.py").absolute()


def _import(name: str) -> ModuleType:
    path, module_name = _file_of(name), _module_name(name)
    if not path.is_file() or _origin(module_name) == path:
        return importlib.import_module(module_name)
    # Another module has the name, as Python's own `test` and `code` do, or it is a path.
    spec = importlib.util.spec_from_file_location(f"user_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _origin(module_name: str) -> Path | None:
    try:
        spec = importlib.util.find_spec(module_name)
    except (ImportError, ValueError):
        return None
    return Path(spec.origin) if spec and spec.origin else None
