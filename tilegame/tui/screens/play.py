"""A game in progress, saved at every move. The screen of each mode builds on it."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar

from textual.geometry import Size

from ai.analysis.review import Review
from ai.analysis.verdict import Advice
from tilegame.engine.notation import counted
from tilegame.engine.position import Move, Position
from tilegame.modes.session import Session
from tilegame.render.lines import Line, Lines, styled
from tilegame.storage import progress, stats
from tilegame.storage.write_queue import Write
from tilegame.tui.context import Context
from tilegame.tui.dialogs.base import Choice, ChoiceDialog
from tilegame.tui.keymap import bindings
from tilegame.tui.messages import SessionRequested
from tilegame.tui.screens import registry
from tilegame.tui.screens.base import KeyHint, hint
from tilegame.tui.screens.placing import PlacingScreen
from tilegame.tui.widgets.risk_gauge import draw_risk

if TYPE_CHECKING:
    from ai.analysis.coach import SoloCoach

AFTER_FIRST_FRAME = 0.05
"""Loading Numba any sooner would hold the first frame up."""


class PlayScreen(PlacingScreen):
    KEY_CONTEXT = "play"
    BINDINGS = bindings("play")
    PALETTE_ACTIONS: ClassVar[tuple[str, ...]] = ("new", "review")

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__(context)
        self.session = session
        self.rank = stats.Rank()
        self.advice: Advice | None = None
        self.gauge = self.canvas(self._paint_gauge, "gauge")
        self._advised: Position | None = None
        self._adviser, self._reviewer = self.worker(), self.worker()

    @property
    def position(self) -> Position:
        return self.session.position(0)

    @property
    def may_place(self) -> bool:
        return self.session.may_move(0)

    @property
    def wants_advice(self) -> bool:
        return self.context.settings.danger_gauge

    def on_mount(self) -> None:
        self.look_up_rank()
        if self.session.stored.id and not self.session.outcome:
            self.message = "Welcome back: this is where you left off."
        self.set_timer(AFTER_FIRST_FRAME, self.ask_coach)

    def look_up_rank(self) -> None:
        self.look_up(lambda games: stats.rank(games, self.session), self._ranked)

    def _ranked(self, rank: stats.Rank) -> None:
        self.rank = rank

    @property
    def is_new_best(self) -> bool:
        return self.session.scores[0] > self.rank.best > 0

    def heading(self) -> tuple[str, Line]:
        session, score, muted = self.session, self.session.scores[0], self.style.muted
        deal = session.game.dealer.deal
        notes = session.title, deal * (deal != "classic"), "assisted" * session.assisted
        best = self.style.warning if self.is_new_best else None
        return " · ".join(filter(None, notes)), [
            *(styled("Score ", muted), styled(f"{score:,}", bold=True)),
            *(styled("  Best ", muted), styled(f"{max(self.rank.best, score):,}", best, True)),
        ]

    def key_hints(self) -> list[KeyHint]:
        if self.session.outcome:
            return [hint("stats"), hint("new game", "new"), hint("review")]
        return self.placing_hints()

    def _paint_gauge(self, size: Size) -> Lines:
        if self.session.outcome or not self.context.settings.danger_gauge:
            return []
        return [draw_risk(self.advice and self.advice.risk, size.width, self.style)]

    def summary(self) -> list[str]:
        """Of a finished game."""
        clears, accuracy = self._clears, self.session.accuracy
        biggest = f", at most {max(clears)} at once" if any(clears) else ""
        return [
            f"{counted(sum(clears), 'line')}{biggest}",
            f"Accuracy {'…' if accuracy is None else f'{accuracy:.0f}%'}",
            f"Rank {self.rank.place:,} of {counted(self.rank.games, 'game')}",
        ]

    @cached_property
    def _clears(self) -> list[int]:
        return self.session.clears()

    def place(self, move: Move) -> None:
        self.show_clear(self.session.play(move, 0))
        self.position_changed()
        self.take_next_piece()

    def position_changed(self) -> None:
        self.context.autosave.save(self.session)
        self.ask_coach()
        if self.session.outcome:
            self.game_ended()

    def game_ended(self) -> None:
        self.cursor.set(None)
        self.look_up_rank()
        self._reviewer.start(self._review_for_the_record, lambda _: self.reviewed())

    def _review_for_the_record(self) -> None:
        """It stores its own results, which are wanted even if the player has moved on."""
        session, review = self.session, Review.of(self.session)
        for _ in review.judge(review.new_coach()):
            pass
        session.accuracy = review.accuracy
        self.context.autosave.save(session)
        for position in review.blunders:
            write = Write(
                "a puzzle from your game", partial(progress.add_blunder, position=position)
            )
            self.context.storage.write(("blunder", position), write)

    def reviewed(self) -> None:
        self.redraw()

    @cached_property
    def _coach(self) -> "SoloCoach":
        from ai.analysis.coach import SoloCoach

        return SoloCoach(self.session.game.dealer.deal)

    @property
    def has_advice(self) -> bool:
        """Until it has, the gauge keeps its last reading."""
        return self._advised == self.position

    def ask_coach(self) -> None:
        position = self.position

        def take(advice: Advice) -> None:
            self.advice, self._advised = advice, position
            self.advised()
            self.redraw()

        if self.wants_advice and not self.has_advice:
            self._adviser.start(lambda: self._coach.advise(position), take)

    def advised(self) -> None:
        """`advice` is now for the position on screen."""

    def settings_changed(self) -> None:
        self.ask_coach()
        super().settings_changed()

    def leaving_note(self) -> str:
        return "This game stays in your history, and you can continue it from there."

    def leave(self) -> None:
        self.context.autosave.set_aside(self.session)

    def action_new(self) -> None:
        def begin() -> None:
            self.leave()
            self.context.post(SessionRequested(self.session.again(self.context.deal)))

        if self.session.outcome or not self.session.game.actions:
            begin()
        else:
            choices = [Choice("Start a new game", begin), Choice("Keep playing", lambda: None)]
            self.open(ChoiceDialog(self.context, "New game", lambda: choices, self.leaving_note()))

    def action_review(self) -> None:
        from tilegame.tui.screens.review import ReviewScreen

        if (session := self.session).outcome:
            self.open(ReviewScreen(self.context, Review.of(session), session.title))
        else:
            self.message = "The review opens when the game is over."

    def action_stats(self) -> None:
        self.open(registry.stats_screen(self.context))
