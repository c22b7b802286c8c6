"""Textual's footer, built less often. Each time takes as long as several key presses."""

from textual.binding import Binding
from textual.geometry import Region
from textual.strip import Strip
from textual.widgets import Footer


class KeyFooter(Footer):
    def __init__(self) -> None:
        super().__init__(compact=True, show_command_palette=False)
        self._keys: list[tuple[Binding, bool]] = []
        self._was_drawn = False

    def render_lines(self, crop: Region) -> list[Strip]:
        if not self._was_drawn:
            self._was_drawn = True
            self.call_later(self.bindings_changed, self.screen)
        return super().render_lines(crop)

    async def recompose(self) -> None:
        """Not before its screen's first frame, and only if its keys have changed."""
        if not (self.is_attached and self._was_drawn):
            return
        active = self.screen.active_bindings.values()
        keys = [(each.binding, each.enabled) for each in active if each.binding.show]
        if keys != self._keys:
            self._keys = keys
            await super().recompose()
