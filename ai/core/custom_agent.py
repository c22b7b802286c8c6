"""A user's own agent, behind a guard that turns its failures into plain reports."""

import importlib
import operator
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ai.agent import Agent
from tilegame.engine.game import Step
from tilegame.engine.position import Move, Position
from tilegame.errors import IllegalMoveError, TilegameError, excerpt


class AgentError(TilegameError):
    """An agent raised an exception or broke the rules."""


@contextmanager
def _blamed_on(name: str, when: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        module = name.partition(":")[0].rpartition(".")[2]
        own = [frame for frame in frames if Path(frame.filename).stem == module]
        where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
        kind = type(error).__name__
        raise AgentError(f"the agent {name} failed {when}{where}: {kind}: {error}") from error


class CustomAgent(Agent):
    def __init__(self, name: str, inner: Any) -> None:
        self.name, self._inner = name, inner

    def begin(self, seed: int) -> None:
        if hasattr(self._inner, "begin"):
            with _blamed_on(self.name, "at the start of a game"):
                self._inner.begin(seed)

    def observe(self, step: Step) -> None:
        if hasattr(self._inner, "observe"):
            with _blamed_on(self.name, f"in round {step.before.round}"):
                self._inner.observe(step)

    def choose(self, position: Position) -> Move:
        when = f"in round {position.round}"
        with _blamed_on(self.name, when):
            answer = self._inner.choose(position)
        try:
            move = Move(*map(operator.index, answer))
            position.after(move)
        except TypeError as error:
            raise AgentError(
                f"the agent {self.name} returned {excerpt(answer)} {when}, not (slot, row, col)"
            ) from error
        except IllegalMoveError as error:
            message = f"the agent {self.name} made an illegal move {when}: {error}"
            raise AgentError(message) from error
        return move


def load_custom_agent(name: str) -> CustomAgent:
    """Build `module:Class`. The module may be in the current folder."""
    module_name, _, class_name = name.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    with _blamed_on(name, "to load"):
        inner = getattr(importlib.import_module(module_name.removesuffix(".py")), class_name)()
    if not callable(getattr(inner, "choose", None)):
        raise AgentError(f"the agent {name} has no method choose(position)")
    return CustomAgent(name, inner)
