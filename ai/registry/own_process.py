"""The referee's side of an agent that plays in a process of its own, against a time limit.

Lines of JSON go each way, so nothing that the agent sends back is run. It is no sandbox.
"""

import base64
import json
import queue
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from typing import IO, Any

from ai.agent import Agent
from ai.core.custom_agent import CustomAgent
from ai.core.user_code import UserCodeError
from tilegame.engine.game import Step
from tilegame.engine.position import Position

LOAD_SECONDS = 120
_LONGEST_ANSWER = 1 << 16


class _Process:
    def __init__(self, name: str) -> None:
        self._name = name
        command = sys.executable, "-P", "-m", "ai.registry.process_main", json.dumps(sys.path)
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._answers = queue.SimpleQueue[bytes]()
        threading.Thread(
            target=_read, args=(self._child.stdout, self._answers), daemon=True
        ).start()
        self.stop = weakref.finalize(self, _stop, self._child)

    def ask(self, request: list[Any], seconds: float, when: str) -> Any:
        assert self._child.stdin
        with suppress(OSError):  # it has died, which its empty answer will show
            self._child.stdin.write(json.dumps(request).encode() + b"\n")
            self._child.stdin.flush()
        try:
            answer = json.loads(self._answers.get(timeout=seconds))
            value, error = answer
        except queue.Empty:
            self.stop()
            fault = f"took longer than {seconds:g} s"
            raise UserCodeError(f"the agent {self._name} {fault} {when}") from None
        except (ValueError, TypeError):
            self.stop()
            raise UserCodeError(f"the process of the agent {self._name} died {when}") from None
        if error:
            raise UserCodeError(str(error))
        return value


def _read(stream: IO[bytes], answers: "queue.SimpleQueue[bytes]") -> None:
    with stream:
        while line := stream.readline(_LONGEST_ANSWER):
            answers.put(line)
    answers.put(b"")


def _stop(child: "subprocess.Popen[bytes]") -> None:
    child.kill()
    child.wait()
    with suppress(OSError):
        assert child.stdin
        child.stdin.close()


class _RemoteAgent:
    """After it has been stopped, it starts afresh for the next game."""

    def __init__(self, name: str, load: list[Any], move_time: float) -> None:
        self._name = name
        self._load = load
        self._move_time = move_time
        self._start()

    def _start(self) -> None:
        self._process = _Process(self._name)
        self._process.ask(self._load, LOAD_SECONDS, "to load")

    def begin(self, seed: int) -> None:
        if not self._process.stop.alive:
            self._start()
        self._process.ask(["begin", seed], self._move_time, "at the start of a game")

    def choose(self, position: Position) -> Any:
        return self._process.ask(
            ["choose", position], self._move_time, f"in round {position.round}"
        )

    def observe(self, step: Step) -> None:
        self._process.ask(["observe", *step], self._move_time, f"in round {step.before.round}")


def in_own_process(name: str, model: str | None, move_time: float) -> Agent:
    return CustomAgent(_RemoteAgent(name, ["load", name, model], move_time), name, model or "")


def copy_in_own_process(agent: CustomAgent, move_time: float) -> Agent:
    """For an object that the caller has made, as in a notebook."""
    import cloudpickle

    try:
        pickled = base64.b64encode(cloudpickle.dumps(agent)).decode()
    except Exception as error:  # pickling can raise nearly anything
        raise UserCodeError(
            f"the agent {agent.name} cannot be sent to a process: {error}"
        ) from error
    remote = _RemoteAgent(agent.name, ["unpickle", pickled], move_time)
    return CustomAgent(remote, agent.name, agent.source)


def needs_model_in_own_process(name: str) -> bool:
    """Even importing it may hang."""
    with suppress(UserCodeError):
        return bool(_Process(name).ask(["needs_model", name], LOAD_SECONDS, "to load"))
    return False
