"""The process in which a custom agent plays. `own_process` has the referee's side."""

import base64
import json
import os
import pickle
import queue
import signal
import sys
import threading
from typing import IO, Any

from ai.agent import Agent
from ai.core.user_code import blamed_on
from ai.registry.custom import load_custom_agent, needs_model
from tilegame.engine.game import Step
from tilegame.engine.position import Move, Position
from tilegame.errors import TilegameError


def _position(fields: list[Any]) -> Position:
    (top, bottom), *rest = fields
    return Position((top, bottom), *rest)


class _Player:
    """It has a method for each request."""

    agent: Agent

    def needs_model(self, name: str) -> bool:
        return needs_model(name)

    def load(self, name: str, model: str | None) -> None:
        self.agent = load_custom_agent(name, model)
        self._prepare()

    def unpickle(self, pickled: str) -> None:
        with blamed_on("agent", "of your own", "to load"):
            self.agent = pickle.loads(base64.b64decode(pickled))
        self._prepare()

    def _prepare(self) -> None:
        """Compiling our own kernels must not count against its first move."""
        self.agent.prepare()
        from ai.core.observation import afterstates, observation

        start = Position(hand=1)
        observation(start)
        afterstates(start)

    def begin(self, seed: int) -> None:
        self.agent.begin(seed)

    def choose(self, position: list[Any]) -> int:
        return self.agent.choose(_position(position)).action

    def observe(self, before: list[Any], move: list[int], after: list[Any]) -> None:
        self.agent.observe(Step(_position(before), Move(*move), _position(after)))


def _listen(stream: IO[bytes], requests: "queue.SimpleQueue[bytes]") -> None:
    """When the referee goes, so does this process, even if its agent hangs."""
    for line in stream:
        requests.put(line)
    os._exit(0)


def main() -> None:
    sys.path[:] = json.loads(sys.argv[1])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the referee
    # The agent's own reading and printing must not get into the conversation.
    incoming = os.fdopen(os.dup(0), "rb")
    outgoing = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    requests = queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    player = _Player()
    while True:
        name, *arguments = json.loads(requests.get())
        try:
            answer = [getattr(player, name)(*arguments), None]
        except TilegameError as error:
            answer = [None, str(error)[:2_000]]
        outgoing.write(json.dumps(answer).encode() + b"\n")
        outgoing.flush()


if __name__ == "__main__":
    main()
