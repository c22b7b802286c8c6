"""Keeps the second half of a double click from landing on the screen that the first one opened."""

from textual import events

_SECONDS = 0.5
_SLACK_CELLS = 1


class DoubleClickGuard:
    def __init__(self) -> None:
        self._last_release: tuple[events.MouseUp, object] | None = None
        self._is_dropping = False

    def drops(self, event: events.Event, screen: object) -> bool:
        """Give it all input in order, each with the screen that it would go to."""
        if isinstance(event, events.Key):
            self._last_release = None
        elif isinstance(event, events.MouseDown):
            self._is_dropping = self._repeats_on_another_screen(event, screen)
            return self._is_dropping
        elif isinstance(event, events.MouseUp):
            if self._is_dropping:
                return True
            self._last_release = event, screen
        return False

    def _repeats_on_another_screen(self, press: events.MouseDown, screen: object) -> bool:
        if self._last_release is None:
            return False
        release, its_screen = self._last_release
        across, down = press.screen_offset - release.screen_offset
        is_near = max(abs(across), abs(down)) <= _SLACK_CELLS
        return its_screen is not screen and is_near and press.time - release.time < _SECONDS
