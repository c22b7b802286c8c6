"""A game alone, with the coach at hand."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.geometry import Size

from ai.analysis.reasons import Reason, why_good
from tilegame.engine.notation import counted, describe
from tilegame.engine.position import Move
from tilegame.modes.solo import Solo, retry_from
from tilegame.render.board import STEP_NAMES, BoardPicture
from tilegame.render.digits import draw_number
from tilegame.render.lines import Lines, side_by_side, styled, wrapped
from tilegame.render.plan import draw_thumbnails, plan_in_words
from tilegame.storage.stats import has_played
from tilegame.tui.context import Context
from tilegame.tui.messages import SessionRequested
from tilegame.tui.screens.base import KeyHint, hint
from tilegame.tui.screens.placing import PLACING_HELP
from tilegame.tui.screens.play import PlayScreen
from tilegame.tui.widgets.risk_gauge import RISK_HELP


class SoloScreen(PlayScreen):
    ABOUT = f"""{PLACING_HELP}
{RISK_HELP} A plan's steps are a, b and c, and ! marks the cells that a hint's reason is about.
Hints and undo mark a game as assisted, and it is ranked apart. Every move is saved."""
    PALETTE_ACTIONS = ("hint", "undo", "gauge", *PlayScreen.PALETTE_ACTIONS)
    session: Solo

    def __init__(self, context: Context, session: Solo) -> None:
        super().__init__(context, session)
        self.plan: list[Move] = []
        """The moves that a hint is showing."""
        self._reason: Reason | None = None
        self._hint_presses = self._steps_played = 0
        self._is_newcomer = False

    def side_parts(self) -> ComposeResult:
        yield from (self.hand, self.canvas(self._paint_status, "status"), self.gauge)

    def on_mount(self) -> None:
        self.look_up(has_played, self._greet)

    def _greet(self, played_before: bool) -> None:
        self._is_newcomer = not played_before

    @property
    def wants_advice(self) -> bool:
        return True  # so that a hint is ready before it is asked for

    def stage(self) -> str:
        return "Game over" if self.session.outcome else f"Round {self.position.round:,}"

    def key_hints(self) -> list[KeyHint]:
        return [*super().key_hints(), *([hint("hint"), hint("undo")] * self.may_place)]

    def lay_over(self, picture: BoardPicture) -> None:
        move, whole_hand = self.cursor.move, self._hint_presses > 1
        if self._reason and not whole_hand:
            picture.point_out(self._reason.cells)
        if whole_hand:
            picture.plan(self.plan, self._steps_played)
        if move and not (whole_hand and [move] == self.plan[:1]):
            picture.ghost(move)

    def _paint_status(self, size: Size) -> Lines:
        width, height = size
        if self.session.outcome:
            lines = self.verdict(width)
        elif self._hint_presses:
            lines = self._hint_lines(width, height)
        else:
            lines = self.news(width)
        score = self.score_lines()
        return [*score, [], *lines] if len(score) + 1 + len(lines) <= height else lines

    def score_lines(self) -> Lines:
        colour = self.style.warning if self.is_new_best else self.style.text
        caption = [
            [],
            [styled("★ new best" * self.is_new_best, colour, True)],
            [styled("points", self.style.muted)],
        ]
        return [
            [],
            *side_by_side([draw_number(self.position.score, colour, self.style), caption], 1),
        ]

    def news(self, width: int) -> Lines:
        if self.message or self.session.game.actions:
            return wrapped(self.message, width, self.style.warning, bold=True)
        label = self.context.keymap.label
        keys = f"Drag a piece, or move it with the arrows; {label('snug')} finds snug places."
        lines = wrapped(f"{self.rule()} {keys}", width, self.style.muted)
        more = f"Press {label('menu')} for opponents, the duel, puzzles and the daily game."
        return lines + [[], *wrapped(more, width, self.style.accent)] * self._is_newcomer

    def rule(self) -> str:
        if self.session.game.dealer.fair:
            return "Every hand that you get can be placed in full."
        return "Fill a row or column to clear it."

    def _hint_lines(self, width: int, height: int) -> Lines:
        style, position = self.style, self.position
        if not (self.plan and self._reason and self.advice):
            return wrapped(
                "The coach is thinking… The first time takes a few seconds.", width, style.muted
            )
        doomed = (
            []
            if self.advice.complete
            else wrapped("This hand cannot be placed in full.", width, style.bad, True)
        )
        why = f"It {self._reason.text}."
        if self._hint_presses == 1:
            again = f"Press {self.context.keymap.label('hint')} again for the whole hand."
            return [
                *wrapped(f"Hint: {describe(position, self.plan[0])}", width, style.accent, True),
                *wrapped(why, width),
                *doomed,
                *wrapped(again * (len(self.plan) > 1), width, style.muted),
            ]
        steps = "\n".join(plan_in_words(position, self.plan, self._steps_played))
        why = f"Step {STEP_NAMES[self._steps_played]} {self._reason.text}."
        why = "" if self._reason.kind == "clears" else why
        lines = [*wrapped(steps, width, style.accent, True), *doomed, *wrapped(why, width)]
        pictures = draw_thumbnails(position, self.plan, style, self._steps_played)
        return [*pictures, *lines] if len(pictures) + len(lines) <= height else lines

    def ending(self) -> str:
        return "Game over: no piece fits."

    def verdict(self, width: int) -> Lines:
        score, moves = self.position.score, len(self.session.game.actions)
        return [
            *wrapped(self.ending(), width, self.style.bad, bold=True),
            *wrapped(
                "★ A new best score! ★" * (score > self.rank.best), width, self.style.warning, True
            ),
            *wrapped(
                "\n".join([f"{score:,} points in {counted(moves, 'move')}", *self.summary()]), width
            ),
        ]

    def place(self, move: Move) -> None:
        was_best, rest = (
            self.is_new_best,
            self.plan[1:] * (self.plan[:1] == [move] and self._hint_presses > 1),
        )
        steps_played = self._steps_played + 1
        super().place(move)
        if self.is_new_best and not was_best:
            self.message = f"★ A new best score! ★\n{self.message}"
        if rest and self.may_place:
            self._hint_presses, self._steps_played = 2, steps_played
            self._show_plan(rest)

    def position_changed(self) -> None:
        self.plan, self._reason, self._hint_presses, self._steps_played = [], None, 0, 0
        super().position_changed()

    def with_assistance(self, then: Callable[[], object]) -> None:
        then()

    def _mark_assisted(self) -> None:
        if not self.session.assisted:
            self.session.assisted = True
            self.context.autosave.save(self.session)
            self.look_up_rank()

    def action_hint(self) -> None:
        if self.may_place:
            self.with_assistance(self._next_hint)

    def _next_hint(self) -> None:
        self._hint_presses += 1
        self._mark_assisted()
        if self.plan:
            self.cursor.set(self.plan[0])
        elif self.has_advice:
            self.advised()

    def advised(self) -> None:
        if self._hint_presses and not self.plan and self.advice and self.advice.moves:
            self._show_plan(self.advice.moves)

    def _show_plan(self, moves: list[Move]) -> None:
        self.plan, self._reason = moves, why_good(self.position, moves)
        self.cursor.set(moves[0])

    def action_undo(self) -> None:
        game = self.session.game
        if not game.actions:
            self.message = "There is nothing to undo."
        elif self.session.outcome:  # its result stands, and a copy goes on
            self.context.post(SessionRequested(retry_from(game, len(game.actions) - 1)))
        else:
            self.with_assistance(self._undo)

    def _undo(self) -> None:
        self._mark_assisted()
        move = self.session.undo()
        self.position_changed()
        self.cursor.set(move)
        self.message = "Taken back."

    def action_gauge(self) -> None:
        self.context.change("danger_gauge", not self.context.settings.danger_gauge)
