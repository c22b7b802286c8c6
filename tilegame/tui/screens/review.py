"""Steps through a game, with the coach's verdict on each move."""

from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.geometry import Offset, Size

from ai.analysis.review import Review, lead_lost
from ai.analysis.verdict import Verdict, percent, risk_in_words
from tilegame.engine.duel import Duel
from tilegame.engine.notation import counted, describe, hand_in_words, in_words
from tilegame.engine.position import Move
from tilegame.engine.rules import SLOTS
from tilegame.modes.puzzle import solution
from tilegame.modes.solo import retry_from
from tilegame.render.board import BoardPicture, board_size, largest_scale
from tilegame.render.duel import duel_picture
from tilegame.render.hand import draw_bare_hand, draw_slots, slot_size
from tilegame.render.lines import Line, Lines, centred, side_by_side, styled, wrapped
from tilegame.render.plan import plan_in_words
from tilegame.tui.context import Context
from tilegame.tui.keymap import bindings
from tilegame.tui.messages import SessionRequested
from tilegame.tui.screens.base import GameScreen, KeyHint, hint
from tilegame.tui.widgets.review_graph import ReviewGraph
from tilegame.tui.widgets.risk_gauge import RISK_HELP

_PAGE, _PLAY_SECONDS, _SIDE_WIDTH = 30, 0.4, SLOTS * slot_size(1)[0]
_GRADES = {"best": "The best move", "good": "A good move", "inaccuracy": "An inaccuracy"}
_GRADES |= {
    "mistake": "A mistake",
    "blunder": "A blunder",
    "forced": "No move could save this hand",
}


class ReviewScreen(GameScreen):
    KEY_CONTEXT = "review"
    BINDINGS = bindings("review")
    ABOUT = f"""The boards show the position after the move played and after the best one: • is \
the piece, ◆ what it cleared, and ! the cells that the reason is about. A move is judged by the \
best way to finish its hand, never by later hands.\n{RISK_HELP} Matches and duels are judged by \
points. Accuracy is 100% if every move is the best."""
    PALETTE_ACTIONS = ("retry", "mistake")

    def __init__(
        self, context: Context, review: Review, name: str, model: Path | None = None
    ) -> None:
        super().__init__(context)
        self.review, self._game_name, self._model = review, name, model
        self.index = self.moves = len(review.game.actions)
        """The move on show. One past the last move shows the end of the game."""
        self.playing, self._graph, self._scale = False, ReviewGraph(review), 1
        self.boards, self.graph = (
            self.canvas(self._paint_boards),
            self.canvas(self._paint_graph, "graph"),
        )
        self.beside, self.worst = self.canvas(self._paint_beside), self.canvas(self._paint_worst)
        self._side = (Horizontal if review.opponent else Vertical)(self.beside, self.worst)
        self._top, self._is_open = Horizontal(self.boards, self._side), True

    def parts(self) -> ComposeResult:
        yield Vertical(self._top, self.canvas(self._paint_comment, "comment"), self.graph)

    def fit(self, room: Size) -> None:
        self._scale = largest_scale((room.width - _SIDE_WIDTH + 2) // 2, room.height - 8)
        width, height = board_size(self._scale)
        self.boards.resize(2 * width, height)
        self._top.styles.height = height
        self.beside.resize(*(board_size(1) if self.review.opponent else (None, slot_size(1)[1])))

    def on_mount(self) -> None:
        self.worker().start(self._judge_all, lambda _: self.redraw())
        self.set_interval(_PLAY_SECONDS, self._tick)

    def on_unmount(self) -> None:
        self._is_open = False

    def _judge_all(self) -> None:
        for _ in self.review.judge(self.review.new_coach(self._model)):
            if not self._is_open:
                return

    def _tick(self) -> None:
        if self.playing and self.usable:
            self.go_to(self.index + 1)
            self.playing = self.index < self.moves
        elif self.review.done:
            return
        self.redraw()

    def go_to(self, index: int) -> None:
        self.index = max(0, min(index, self.moves))

    @property
    def _played(self) -> Move | None:
        return (
            Move.from_action(self.review.game.actions[self.index])
            if self.index < self.moves
            else None
        )

    @property
    def _hand_index(self) -> int:
        """The position whose hand is on show: after a loss, the start of the last round."""
        game = self.review.game
        if isinstance(game, Duel) or self.index < self.moves or not game.position.over:
            return self.index
        return game.round_start(self.moves)

    def heading(self) -> tuple[str, Line]:
        at = f"Move {self.index + 1:,} of {self.moves:,}" if self._played else "The end"
        score = styled(f"{self.review.position_at(self.index).score:,}", bold=True)
        return f"Review · {self._game_name}", [styled(f"{at}  Score "), score]

    def key_hints(self) -> list[KeyHint]:
        return [
            hint("step", "left", "right"),
            hint("pause" if self.playing else "play", "pause"),
            hint("worst", "mistake"),
            *[hint("try again", "retry")] * (not isinstance(self.review.game, Duel)),
            *[hint("back")] * self.can_go_back,
        ]

    def _picture(self, index: int) -> BoardPicture:
        game = self.review.game
        if not isinstance(game, Duel):
            return BoardPicture(game.position_after(index), self.style)
        state = game.turns[index].before if index < self.moves else game.state
        return duel_picture(state, [], self.style, state.player or 0)

    def _paint_boards(self, _: Size) -> Lines:
        played, verdict = self._played, self.review.verdict(self.index)
        own, other = self._picture(self.index), self._picture(self._hand_index)
        titles = "The end", ""
        if played:
            own.played(played)
            titles = (
                "They played" if self.review.player_of(self.index) else "You played",
                "Best move",
            )
            if verdict:
                other.played(verdict.best_move)
            if verdict and verdict.reason:
                own.point_out(verdict.reason.cells)
                other.point_out(verdict.reason.cells)
        elif self._hand_index < self.index or own.position.over:
            other.plan(solution(other.position))
            titles = "The end", "The last hand"
        boards = [
            p.draw_labelled(self._scale, t) for p, t in zip((own, other), titles, strict=True) if t
        ]
        return side_by_side(boards)

    def _paint_beside(self, size: Size) -> Lines:
        if other := self.review.opponent:
            position = other.position_after(min(self.index + 1, len(other.actions)))
            return BoardPicture(position, self.style).draw(1, "Opponent", f"{position.score:,}")
        position, played = self.review.position_at(self._hand_index), self._played
        if size.width < _SIDE_WIDTH:
            return centred(draw_bare_hand(position, self.style, played and played.slot), *size)
        return side_by_side(draw_slots(position, self.style, played and played.slot))

    def _paint_worst(self, size: Size) -> Lines:
        lines = []
        for index in self.review.worst_moves:
            verdict, here = self.review.verdicts[index], index == self.index
            cost = f"−{verdict.points_lost or 0:.0f}{' points' * (size.width > 26)}"
            if verdict.risk is not None and verdict.best_risk is not None:
                cost = f"{percent(verdict.best_risk)} → {percent(verdict.risk)}"
            grade = f"{verdict.grade}, " * (size.width > 26)
            text = f" {'>' if here else '▼'} {index + 1:,}: {grade}{cost}"
            lines.append(
                [
                    styled(
                        text,
                        self.style.bad if verdict.grade == "blunder" else self.style.warning,
                        here,
                    )
                ]
            )
        return lines or wrapped(" No mistakes." * self.review.done, size.width, self.style.muted)

    def _paint_graph(self, size: Size) -> Lines:
        return self._graph.draw(self.index, size, self.style)

    def _paint_comment(self, size: Size) -> Lines:
        played, verdict, style = self._played, self.review.verdict(self.index), self.style
        if self.index >= self.review.moves < self.moves:
            return wrapped(
                "This hand is still in play, so the coach keeps quiet.", size.width, style.muted
            )
        if not (verdict if played else self.review.done):
            return wrapped(
                "The coach is thinking… The first time takes a few seconds.",
                size.width,
                style.muted,
            )
        return (
            self._on_move(played, verdict, size.width)
            if played and verdict
            else self._on_game(size.width)
        )

    def _on_move(self, played: Move, verdict: Verdict, width: int) -> Lines:
        style, position = self.style, self.review.position_at(self.index)
        colour = (
            style.bad
            if verdict.grade == "blunder"
            else style.warning
            if verdict.is_error
            else style.accent
        )
        why = f" It {verdict.reason.text}." if verdict.reason else ""
        lines = wrapped(
            f"{_GRADES[verdict.grade]}: {describe(position, played)}.{why}", width, colour, True
        )
        plan = ", then ".join(
            describe(position, move) for move in (verdict.best_move, *verdict.then)
        )
        better = f"Better: {plan}. " * (verdict.grade not in ("best", "forced"))
        if verdict.risk is not None and verdict.best_risk is not None:
            figures = f"Risk {percent(verdict.risk)} ({risk_in_words(verdict.risk)})"
            figures += f", against {percent(verdict.best_risk)} at best." if better else "."
        else:
            cost = counted(round(verdict.points_lost or 0), "point")
            figures = f"The move played cost about {cost}." if better else ""
        if self.review.opponent:
            figures += f"\nYour hand: {hand_in_words(position.hand)}"
        elif position.opponent_hand:
            figures += f"\nThe other hand: {hand_in_words(position.opponent_hand)}"
        return lines + wrapped(better + figures, width)

    def _on_game(self, width: int) -> Lines:
        review, style = self.review, self.style
        if review.accuracy is None:
            return wrapped("There are no moves to judge.", width, style.muted)
        errors = [counted(review.grades[grade], grade) for grade in ("blunder", "mistake")]
        best = counted(review.grades["best"], "best move")
        tally = f"Accuracy {review.accuracy:.0f}%: {best}, {in_words(errors)}."
        notes = [f"What cost most: {'; '.join(review.habits)}."] * bool(review.habits)
        last_hand = review.position_at(self._hand_index)
        if (lost := lead_lost(self._graph.leads)) is not None:
            notes.append(f"You were behind for good from move {min(lost + 1, self.moves):,}.")
        elif review.position_at(self.moves).over:
            steps = "; ".join(
                step.partition(",")[0] for step in plan_in_words(last_hand, solution(last_hand))
            )
            notes.append(
                f"The last hand could be placed: {steps}."
                if steps
                else "No order could place the last hand."
            )
        return wrapped(tally, width, style.accent, True) + wrapped(" ".join(notes), width)

    def pressed(self, pointer: Offset) -> None:
        self.moved(pointer, True)
        if (point := self.worst.local(pointer)) is not None:
            for index in self.review.worst_moves[point.y : point.y + 1]:
                self.go_to(index)

    def moved(self, pointer: Offset, dragging: bool) -> bool:
        point = self.graph.local(pointer) if dragging else None
        if point is not None:
            self.go_to(self._graph.move_at(point.x))
        return point is not None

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
        game = self.review.game
        if not isinstance(game, Duel):
            self.context.post(SessionRequested(retry_from(game, self._hand_index)))
