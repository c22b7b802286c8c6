"""Hands input to the app one event at a time, so that keys typed ahead act in their order.

Textual would pass each key on at once, before the screen that the last one opened is there.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from textual.app import App
from textual.events import Callback, Event
from textual.message_pump import MessagePump
from textual.widget import Widget

_MOST_TURNS = 1_000
"""A screen that is never at rest must not hold input up for ever."""


class TypeAhead:
    def __init__(self, app: App[Any], dispatch: Callable[[Event], Awaitable[None]]) -> None:
        self._app = app
        self._dispatch = dispatch
        self._waiting = asyncio.Queue[Event]()

    def put(self, event: Event) -> None:
        self._waiting.put_nowait(event)

    async def run(self) -> None:
        while True:
            event = await self._waiting.get()
            if not self._is_at_rest():
                await self.until_at_rest()
            self._app.call_later(self._dispatch, event)
            await _until_caught_up(self._app)
            for node in self._route():  # until the event has bubbled up, and its action has run
                await _until_caught_up(node)
            await self.until_at_rest()
            self._waiting.task_done()

    async def until_done(self) -> None:
        await self._waiting.join()

    async def until_at_rest(self) -> None:
        for _ in range(_MOST_TURNS):
            route = self._route()
            for node in route:
                await _until_caught_up(node)
            if route == self._route() and self._is_at_rest():
                return

    def _route(self) -> list[MessagePump]:
        """What a key bubbles through, from the focused widget up to the app."""
        if not self._app.screen_stack:
            return [self._app]
        screen = self._app.screen
        return list((screen.focused or screen).ancestors_with_self)

    def _is_at_rest(self) -> bool:
        if self._app.message_queue_size or not self._app.screen_stack:
            return False
        nodes = self._app.screen.walk_children(Widget, with_self=True)
        return all(node.is_mounted and not node.message_queue_size for node in nodes)


async def _until_caught_up(node: MessagePump) -> None:
    """An empty queue is not enough: a message may be off it, and not yet handled in full."""
    reached = asyncio.Event()
    is_open = node.post_message(Callback(reached.set))  # as `call_later`, but far quicker
    if is_open:
        await reached.wait()
