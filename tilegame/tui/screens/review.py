"""Steps through a game, with the coach's verdict on each move."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from textual import events
from textual.geometry import Offset, Region
from textual.widget import Widget

from ai.analysis.review import Review
from tilegame.engine.game import Game
from tilegame.engine.position import Move, Position
from tilegame.engine.rules import SLOTS
from tilegame.modes.session import retry_from, without_future
from tilegame.render.board import BoardPicture, board_size, describe, largest_scale
from tilegame.render.hand import draw_slots, slot_size
from tilegame.render.lines import Line, Lines, side_by_side, styled
from tilegame.tui.screens.base import Command, GameScreen
from tilegame.tui.widgets.canvas import Canvas
from tilegame.tui.widgets.key_bar import KeyHint
from tilegame.tui.widgets.risk_graph import RiskGraph
from tilegame.tui.workers.coach import CoachWorker

if TYPE_CHECKING:
    from ai.analysis.coach import Advice

_PAGE = 30
_PLAY_SECONDS = 0.4


class ReviewScreen(GameScreen):
    PLACE = "review"

    def __init__(self, game: Game, name: str, in_play: bool = False) -> None:
        """A game that is `in_play` gives away neither its next hands nor the plan for this one."""
        super().__init__()
        game = without_future(game) if in_play else game
        self._secret_from = SLOTS * (game.position.round - 1) if in_play else math.inf
        self.game, self.review, self._game_name = game, Review(game), name
        self.index = self.moves = len(game.actions)
        """The move on show. One past the last move shows the end of the game."""
        self.advice: Advice | None = None
        self.playing = self.judged = False
        self.boards, self.hand, self.worst = Canvas("boards"), Canvas("hand"), Canvas("worst")
        self.comment, self.graph = Canvas("comment"), RiskGraph(self.review)
        self._adviser, self._judge = CoachWorker(self.errand()), self.errand()
        self._scale, self._closed_down = 1, False

    def parts(self) -> Iterable[Widget]:
        return self.boards, self.hand, self.worst, self.comment, self.graph

    def on_mount(self) -> None:
        self.go_to(self.index)
        self._judge.start(self._judge_all, self._all_judged)
        self.set_interval(_PLAY_SECONDS, self._tick)

    def on_unmount(self) -> None:
        self._closed_down = True

    def _judge_all(self) -> None:
        from ai.analysis.coach import Coach

        for _ in self.review.judge(Coach()):
            if self._closed_down:
                return

    def _all_judged(self, _: None) -> None:
        self.judged = True
        self.redraw()

    def _tick(self) -> None:
        if self.playing and self.usable:
            self.go_to(self.index + 1)
            self.playing = self.index < self.moves
        elif self.judged:
            return
        self.redraw()

    @property
    def _asked_index(self) -> int:
        """The position that the coach is asked about: after a loss, the start of the last hand."""
        at_a_loss = self.index == self.moves and self.game.position.over
        return self.index - self.index % SLOTS if at_a_loss else self.index

    def go_to(self, index: int) -> None:
        self.index, self.advice = max(0, min(index, self.moves)), None
        self._adviser.ask(self.game.position_after(self._asked_index), self._advised)

    def _advised(self, advice: "Advice") -> None:
        self.advice = advice
        self.redraw()

    def arrange_parts(self, room: Region) -> None:
        side, hand_height = SLOTS * slot_size(1)[0], slot_size(1)[1]
        self._scale = largest_scale((room.width - side) // 2, room.height - 8)
        width, height = board_size(self._scale)
        whole = 2 * width + side
        left, below = (room.width - whole) // 2, room.y + height
        self.boards.put(left, room.y, 2 * width, height)
        self.hand.put(left + 2 * width, room.y, side, hand_height)
        self.worst.put(left + 2 * width + 1, room.y + hand_height, side - 1, height - hand_height)
        self.comment.put(left + 1, below, whole - 2, 3)
        self.graph.put(left + 1, below + 3, whole - 2, min(12, room.bottom - below - 3))

    def heading(self) -> tuple[str, Line]:
        at = f"Move {self.index + 1:,} of {self.moves:,}" if self.index < self.moves else "The end"
        score = self.game.position_after(self.index).score
        return f"Review · {self._game_name}", [
            styled(f"{at}  Score "),
            styled(f"{score:,}", bold=True),
        ]

    def key_hints(self) -> list[KeyHint]:
        label = self.tilegame.keymap.label
        return [
            KeyHint(label("left") + label("right"), "step", "right"),
            self.hint("pause", "pause" if self.playing else "play"),
            self.hint("mistake", "worst"),
            self.hint("retry", "try again"),
            *([self.hint("back", "back")] if self.tilegame.can_go_back else []),
        ]

    def commands(self) -> list[Command]:
        return [("Try again from here", "retry"), ("Next of the worst moves", "mistake")]

    def draw_parts(self) -> None:
        position, asked = map(self.game.position_after, (self.index, self._asked_index))
        yours, coachs = BoardPicture(position, self.style), BoardPicture(asked, self.style)
        played = (
            Move.from_action(self.game.actions[self.index]) if self.index < self.moves else None
        )
        if played:
            yours.ghost(played)
        if self.advice and self.index < self._secret_from:
            coachs.plan(self.advice.moves)
        titles = "Played", "Planner"
        if not played:
            titles = ("Final board", "Last hand") if position.over else ("Latest board", "Planner")
        boards = [yours.draw(self._scale, titles[0]), coachs.draw(self._scale, titles[1])]
        self.boards.draw(side_by_side(boards))
        self.hand.draw(side_by_side(draw_slots(asked, self.style, played.slot if played else None)))
        self.worst.draw(self._worst_list())
        self.comment.draw(self._on_move(position, played) if played else self._on_ending(asked))
        self.graph.show(self.index, self.style)

    def _on_move(self, position: Position, played: Move) -> Lines:
        wrap, style, verdict = self.comment.wrap, self.style, self.review.verdict(self.index)
        lines = wrap(f"Played {describe(position, played)}.")
        if self.index >= self._secret_from:
            return lines + wrap(
                "This hand is still in play, so the coach keeps quiet.", style.muted
            )
        if not (verdict and self.advice):
            return lines + wrap("The coach is thinking…", style.muted)
        lines += wrap(f"The planner plays {describe(position, self.advice.moves[0])}.")
        risks = f"risk {verdict.risk:.1%} against {verdict.best_risk:.1%} at best."
        if verdict.fatal:
            fatal = "Fatal: before this move the whole hand could still be placed."
            return lines + wrap(fatal, style.bad, bold=True)
        if verdict.best_risk == 1:
            return lines + wrap("No move could save this hand.", style.muted)
        if verdict.mistake:
            return lines + wrap(f"A mistake: {risks}", style.warning, bold=True)
        return lines + wrap(f"A sound move: {risks}", style.accent)

    def _on_ending(self, last_round: Position) -> Lines:
        wrap, style, advice = self.comment.wrap, self.style, self.advice
        if not self.game.position.over:
            return wrap("The moves end here, and the game was not lost.")
        if not advice:
            return wrap("The coach is thinking…", style.muted)
        if not advice.complete:
            return wrap("The last hand could not be placed in full, in any order.", bold=True)
        how = "; then ".join(describe(last_round, move) for move in advice.moves)
        return wrap("The last hand could have been placed:", style.warning, True) + wrap(f"{how}.")

    def _worst_list(self) -> Lines:
        lines = []
        for index in self.review.worst_moves:
            verdict, here = self.review.verdict(index), index == self.index
            assert verdict
            cost = (
                "fatal" if verdict.fatal else f"risk {verdict.best_risk:.1%} → {verdict.risk:.1%}"
            )
            text = f"{'>' if here else '▼'} move {index + 1:,}: {cost}"
            lines.append(
                [styled(text, self.style.bad if verdict.fatal else self.style.warning, here)]
            )
        return lines or self.worst.wrap("No mistakes." if self.judged else "", self.style.muted)

    def pressed(self, event: events.MouseDown) -> None:
        self._scrub(event.screen_offset)
        if (point := self.worst.local(event.screen_offset)) is not None:
            for index in self.review.worst_moves[point.y : point.y + 1]:
                self.go_to(index)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.usable and event.button == 1:
            self._scrub(event.screen_offset)
            self.redraw()

    def _scrub(self, pointer: Offset) -> None:
        if (point := self.graph.local(pointer)) is not None:
            self.go_to(self.graph.move_at(point.x))

    def action_left(self) -> None:
        self.go_to(self.index - 1)

    def action_right(self) -> None:
        self.go_to(self.index + 1)

    def action_up(self) -> None:
        self.go_to(self.index - SLOTS)

    def action_down(self) -> None:
        self.go_to(self.index + SLOTS)

    def action_page_back(self) -> None:
        self.go_to(self.index - _PAGE)

    def action_page_on(self) -> None:
        self.go_to(self.index + _PAGE)

    def action_first(self) -> None:
        self.go_to(0)

    def action_last(self) -> None:
        self.go_to(self.moves)

    def action_pause(self) -> None:
        self.playing = not self.playing
        if self.playing and self.index == self.moves:
            self.go_to(0)

    def action_mistake(self) -> None:
        if worst := self.review.worst_moves:
            self.go_to(next((index for index in worst if index > self.index), worst[0]))

    def action_retry(self) -> None:
        self.tilegame.play(retry_from(self.game, self._asked_index))
