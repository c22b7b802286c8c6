"""A game alone, or the daily game, with the coach at hand."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from textual.geometry import Region
from textual.widget import Widget

from tilegame.engine.position import Move
from tilegame.modes.session import Session, retry_from
from tilegame.render.board import describe
from tilegame.render.digits import draw_number
from tilegame.render.lines import Lines, centred
from tilegame.tui.screens.base import Command
from tilegame.tui.screens.play import PlayScreen
from tilegame.tui.widgets.canvas import Canvas
from tilegame.tui.widgets.key_bar import KeyHint
from tilegame.tui.workers.coach import CoachWorker

if TYPE_CHECKING:
    from ai.analysis.coach import Advice

_SCORE_HEIGHT = 5


class SoloScreen(PlayScreen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.score = Canvas("score")
        self.advice: Advice | None = None
        self._adviser = CoachWorker(self.errand())
        self._hint_presses = 0

    def least_size(self) -> tuple[int, int]:
        return 60, 17

    def parts(self) -> Iterable[Widget]:
        return *super().parts(), self.score

    def on_mount(self) -> None:
        self.set_timer(0.1, self._warm_up)

    def _warm_up(self) -> None:
        if not self._hint_presses:
            self._adviser.warm_up()

    def name_of_game(self) -> str:
        return f"Daily {self.session.day}" if self.session.day else "Solo"

    def arrange_side(self, side: Region) -> None:
        height = _SCORE_HEIGHT if side.height >= 2 * _SCORE_HEIGHT + 2 else 0
        self.score.put(side.x, side.y, side.width, height)
        self.status.put(side.x + 1, side.y + height, side.width - 2, side.height - height)

    def draw_parts(self) -> None:
        super().draw_parts()
        plan = self.advice.moves if self.advice and self._hint_presses > 1 else []
        self.draw_table(
            plan, "Game over" if self.session.finished else f"Round {self.position.round}"
        )
        self.score.draw(
            centred(draw_number(self.position.score, self.style), *self.score.area.size)
        )
        self.status.draw(self._verdict() if self.session.finished else self._news())

    def key_hints(self) -> list[KeyHint]:
        coach = [self.hint("hint", "hint"), self.hint("undo", "undo")] if self.may_place else []
        return [*super().key_hints(), *coach]

    def commands(self) -> list[Command]:
        return [("Hint", "hint"), ("Undo", "undo"), *super().commands()]

    def _news(self) -> Lines:
        wrap, style, advice = self.status.wrap, self.style, self.advice
        if advice:
            shown = advice.moves if self._hint_presses > 1 else advice.moves[:1]
            lines = wrap("The plan for this hand" if len(shown) > 1 else "Hint", style.accent, True)
            for number, move in enumerate(shown, 1):
                lines += wrap(f"{number} {describe(self.position, move)}")
            if not advice.complete:
                lines += wrap("This hand cannot be placed in full.", style.warning)
            elif len(shown) < len(advice.moves):
                again = f"Press {self.tilegame.keymap.label('hint')} again for the whole hand."
                lines += wrap(again, style.muted)
            return lines
        if self._hint_presses:
            return wrap("The coach is thinking… The first time takes a few seconds.", style.muted)
        if self.message or self.session.game.actions:
            return wrap(self.message, style.warning, bold=True)
        welcome = "Fill a row or column to clear it.\n\nDrag a piece to the board, or use the keys."
        return wrap(welcome, style.muted)

    def _verdict(self) -> Lines:
        wrap, score = self.status.wrap, self.position.score
        lines = wrap("Game over: no piece fits.", self.style.bad, bold=True)
        lines += wrap(f"{score:,} points in {len(self.session.game.actions):,} moves.")
        if score > self.best:
            lines += wrap("A new best!", self.style.warning, bold=True)
        if self.session.day:
            lines += [
                [],
                *wrap(self.tilegame.autosave.daily_result(self.session), self.style.accent),
            ]
        return lines

    def place(self, move: Move) -> None:
        advice, presses = self.advice, self._hint_presses
        super().place(move)
        if advice and presses > 1 and advice.moves[0] == move and advice.moves[1:]:
            self._hint_presses = presses
            self._show_advice(advice._replace(moves=advice.moves[1:]))

    def position_changed(self) -> None:
        self.advice, self._hint_presses = None, 0
        self._adviser.cancel()
        super().position_changed()

    def action_hint(self) -> None:
        if not self.may_place:
            return
        self._hint_presses += 1
        if self.advice:
            self._show_advice(self.advice)
        elif self._hint_presses == 1:
            self._adviser.ask(self.position, self._show_advice)

    def _show_advice(self, advice: "Advice") -> None:
        self.mark_assisted()
        self.advice = advice
        self.cursor.set(advice.moves[0])
        self.redraw()

    def action_undo(self) -> None:
        if not self.session.game.actions:
            self.message = "There is nothing to undo."
            return
        if self.session.finished:  # its result stands, and a copy goes on
            self.tilegame.play(retry_from(self.session.game, len(self.session.game.actions) - 1))
            return
        self.mark_assisted()
        move = self.session.game.undo()
        self.position_changed()
        self.cursor.set(move)
        self.message = "Taken back."
