"""A player's three pieces, in the board's own tiles and as large as the room allows."""

from dataclasses import dataclass

from textual import events
from textual.geometry import Size
from textual.message import Message

from tilegame.engine.position import Position
from tilegame.engine.rules import SLOTS
from tilegame.modes.session import YOU
from tilegame.render.board import SECOND_PLAYERS_MARK
from tilegame.render.hand import draw_hand, largest_pitch, slot_size
from tilegame.render.lines import Line, Lines, spread, styled
from tilegame.tui.context import Context
from tilegame.tui.widgets.canvas import Canvas

_PICKS = "pick_1", "pick_2", "pick_3"
_SHARE_OF_HEIGHT = 0.33


class Hand(Canvas):
    @dataclass
    class Pressed(Message):
        hand: "Hand"
        slot: int

    def __init__(self, context: Context, player: int | None = None) -> None:
        """A `player` of a shared board has their name and score above their pieces."""
        super().__init__(context)
        self._player = player
        self._position = Position()
        self._picked: int | None = None
        self._shows_keys = False
        self._name_shown = ""
        self._is_to_move = False

    def show(self, position: Position, name: str = "", is_to_move: bool = False) -> None:
        self._position = position
        self._name_shown = name
        self._is_to_move = is_to_move
        self.repaint()

    def pick(self, slot: int | None, shows_keys: bool = False) -> None:
        if (slot, shows_keys) != (self._picked, self._shows_keys):
            self._picked = slot
            self._shows_keys = shows_keys
            self.repaint()

    @property
    def _caption_rows(self) -> int:
        return 0 if self._player is None else 1

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        pitch = largest_pitch(width, int(_SHARE_OF_HEIGHT * container.height), self.look)
        return slot_size(pitch)[1] + self._caption_rows

    def paint(self, width: int, height: int) -> Lines:
        pitch = largest_pitch(width, height - self._caption_rows, self.look)
        labels = [self.context.keymap.label(pick) if self._shows_keys else "" for pick in _PICKS]
        slots = draw_hand(
            self._position, self.look, pitch, width, self._picked, labels, self._player
        )
        if self._player is None:
            return slots
        return [self._caption(self._player, width - width % SLOTS), *slots]

    def _caption(self, player: int, width: int) -> Line:
        colour = self.look.player_colour(player)
        tile = SECOND_PLAYERS_MARK if player else "■"
        left = [styled(f" {tile} ", colour, True), styled(self._name_shown[:18], bold=True)]
        if self._is_to_move:
            turn = "your move" if self._name_shown == YOU else "to move"
            left.append(styled(f"  ◀ {turn}", colour, True))
        return spread(left, [styled(f"{self._position.score:,} ", colour, True)], width)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        event.stop()
        slot = event.x // max(1, self.size.width // SLOTS)
        if event.button == 1 and slot < SLOTS:
            self.post_message(self.Pressed(self, slot))
