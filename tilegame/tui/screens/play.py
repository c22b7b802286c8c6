"""A game in progress, saved at every move. `solo` and `match` build on it."""

from collections.abc import Iterable

from textual.geometry import Region
from textual.widget import Widget

from tilegame.engine.position import Move, Position
from tilegame.engine.rules import SLOTS
from tilegame.modes.session import Session
from tilegame.render.board import board_size, largest_scale
from tilegame.render.hand import slot_size
from tilegame.render.lines import Line, styled
from tilegame.tui.screens.base import Command
from tilegame.tui.screens.placing import PlacingScreen
from tilegame.tui.widgets.canvas import Canvas
from tilegame.tui.widgets.key_bar import KeyBar, KeyHint
from tilegame.tui.workers.coach import DangerGauge

_SIDE_WIDTH = SLOTS * slot_size(1)[0]


class PlayScreen(PlacingScreen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.best = 0
        self.status, self.gauge_line, self.offer = (
            Canvas("status"),
            Canvas("gauge"),
            KeyBar("offer"),
        )
        self.gauge = DangerGauge(self.errand(), self.redraw)

    def arrange_side(self, side: Region) -> None:
        """Place `status` and anything else in the room between the hand and the gauge."""
        raise NotImplementedError

    def name_of_game(self) -> str:
        raise NotImplementedError

    @property
    def position(self) -> Position:
        return self.session.game.position

    @property
    def may_place(self) -> bool:
        return self.session.awaits_player

    def parts(self) -> Iterable[Widget]:
        return self.board, self.hand, self.status, self.gauge_line, self.offer

    def on_mount(self) -> None:
        self.best = self.tilegame.autosave.best_score(self.session)
        if self.session.id and not self.session.finished:
            self.message = "Welcome back: this is where you left off."
        self.set_timer(0.05, self.measure_danger)  # after the first frame, as it loads Numba

    def on_screen_resume(self) -> None:
        if self.gauge.chance is not None:
            self.measure_danger()

    def arrange_parts(self, room: Region) -> None:
        self.scale = largest_scale(room.width - _SIDE_WIDTH - 1, room.height)
        width, height = board_size(self.scale)
        roomy = self.scale > 2 and room.width > width + SLOTS * slot_size(2)[0]
        self.hand_scale = 2 if roomy else 1
        slot_width, slot_height = slot_size(self.hand_scale)
        side_width, side_height = SLOTS * slot_width, max(height, min(room.height, 22))
        left = (room.width - width - side_width - 1) // 2
        top, side = room.y + (room.height - side_height) // 2, left + width + 1
        self.board.put(left, top, width, height)
        self.hand.put(side, top, side_width, slot_height)
        for widget in (self.gauge_line, self.offer):
            widget.put(side + 1, top + side_height - 1, side_width - 2, 1)
        self.arrange_side(
            Region(side, top + slot_height, side_width, side_height - slot_height - 1)
        )

    def draw_parts(self) -> None:
        finished = self.session.finished
        self.offer.display = finished
        self.gauge_line.display = not finished and self.tilegame.settings.danger_gauge
        self.offer.show([self.hint("new", "New game"), self.hint("review", "Review")], self.style)
        self.gauge_line.draw([self.gauge.draw(self.gauge_line.area.width, self.style)])

    def heading(self) -> tuple[str, Line]:
        session, score, muted = self.session, self.position.score, self.style.muted
        deal = session.game.dealer.deal
        notes = self.name_of_game(), deal * (deal != "classic"), "assisted" * session.assisted
        return " · ".join(filter(None, notes)), [
            styled("Score ", muted),
            styled(f"{score:,}", bold=True),
            styled("  Best ", muted),
            styled(f"{max(self.best, score):,}", bold=True),
        ]

    def key_hints(self) -> list[KeyHint]:
        if not self.may_place:
            return [
                self.hint("new", "new game"),
                self.hint("review", "review"),
                self.hint("stats", "stats"),
            ]
        label = self.tilegame.keymap.label
        return [
            KeyHint("".join(label(f"pick_{slot + 1}") for slot in range(SLOTS)), "pick", "next"),
            KeyHint("".join(map(label, ("left", "down", "up", "right"))), "move"),
            self.hint("choose", "place"),
        ]

    def commands(self) -> list[Command]:
        return [("Review this game", "review")]

    def place(self, move: Move) -> None:
        self.celebrate(self.session.game.play(move))
        self.position_changed()

    def position_changed(self) -> None:
        self.save()
        self.take_next_piece()
        self.measure_danger()

    def save(self) -> None:
        self.tilegame.autosave.save(self.session)

    def mark_assisted(self) -> None:
        if not self.session.assisted:
            self.session.assisted = True
            self.best = self.tilegame.autosave.best_score(self.session)
            self.save()

    def measure_danger(self) -> None:
        if self.tilegame.settings.danger_gauge:
            self.gauge.measure(self.position.board, self.session.game.dealer.deal)

    def settings_changed(self) -> None:
        self.measure_danger()
        super().settings_changed()

    def action_gauge(self) -> None:
        self.tilegame.change_settings(danger_gauge=not self.tilegame.settings.danger_gauge)

    def action_new(self) -> None:
        self.tilegame.play_again()

    def action_review(self) -> None:
        if self.session.finished:
            self.tilegame.open_review(self.session, self.name_of_game())
        else:
            self.message = "The review opens when the game is over."

    def action_stats(self) -> None:
        self.tilegame.open_stats()
