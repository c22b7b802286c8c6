"""Steps through a game, with the coach's verdict on each move."""

from pathlib import Path
from typing import ClassVar, Literal

from textual.app import ComposeResult
from textual.binding import BindingType

from ai.analysis.review import Review, new_coach
from ai.analysis.verdict import Verdict, percent
from tilegame.engine.bitboard import NO_CELLS
from tilegame.engine.notation import describe, hand_in_words
from tilegame.engine.position import Move
from tilegame.engine.rules import SLOTS
from tilegame.modes.puzzle import solution
from tilegame.render.board import SECOND_PLAYERS_MARK
from tilegame.render.lines import Line, heading, spread, styled
from tilegame.render.risk import RISK_HELP
from tilegame.tui import verdicts
from tilegame.tui.context import Context
from tilegame.tui.keymap import EVERYWHERE, bind, group
from tilegame.tui.messages import SessionRequested
from tilegame.tui.screens.base import GameScreen
from tilegame.tui.screens.practice import PracticeScreen
from tilegame.tui.widgets.board import Board, BoardView
from tilegame.tui.widgets.board_layout import BoardLayout
from tilegame.tui.widgets.chart import GameChart
from tilegame.tui.widgets.hand import Hand
from tilegame.tui.widgets.note import FIRST_TIME, Note, Paragraph
from tilegame.tui.widgets.row_list import RowList

_PAGE = 30
_NARROW_LIST = 49
_PLAY_SECONDS = 0.4
_PROGRESS_SECONDS = 0.15
_STEP = group("step")
_HELP = """\
Hollow tiles are the move, ◆ what it clears, and the outline is what the reason is about. A move \
is judged by the best way to finish its hand, never by later hands. Matches and duels are judged \
by points. Accuracy is 100% if every move is the best. Click a move, or the chart, to go there."""

Side = Literal["played", "best", "opponent"]


class ReviewScreen(GameScreen):
    KEY_CONTEXT = "review"
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("left", action="step(-1)", group=_STEP),
        bind("right", action="step(1)", group=_STEP),
        bind("up", action=f"step(-{SLOTS})"),
        bind("down", action=f"step({SLOTS})"),
        bind("page_back", action=f"step(-{_PAGE})"),
        bind("page_on", action=f"step({_PAGE})"),
        bind("first"),
        bind("last"),
        bind("pause"),
        bind("flip", "best"),
        bind("mistake", "worst"),
        bind("learn", "learn"),
        bind("retry", "play on"),
        bind("back", "back"),
        *EVERYWHERE,
    ]
    PALETTE_ACTIONS = ("flip", "mistake", "learn", "retry")
    LEAST_SIZE = 80, 22

    def __init__(
        self, context: Context, review: Review, name: str, model: Path | None = None
    ) -> None:
        super().__init__(context)
        self.review = review
        self.index = review.length
        """The move on show. One past the last move shows the end of the game."""
        self._name_shown = name
        self._model = model
        self._side: Side = "played"
        self._is_playing = False
        self._is_open = True
        self.board = Board(context)
        self.hand = Hand(context)
        self.comment = Note(context, id="comment")
        self.moves = RowList(context, self._draw_move, self._draw_header)
        self.chart = GameChart(context, is_whole_game=True)

    def body(self) -> ComposeResult:
        yield BoardLayout(self.board, self.hand, self.comment, self.moves, self.chart)

    def about(self) -> str:
        return f"{_HELP}\n{RISK_HELP}"

    def on_mount(self) -> None:
        self.chart.show_leads(self.review.session.leads())
        self._show()
        self._progress = self.set_interval(_PROGRESS_SECONDS, self._show)
        self.worker().start(self._judge_all, self._judged)
        self.set_interval(_PLAY_SECONDS, self._play_on)

    def on_unmount(self) -> None:
        self._is_open = False

    def on_resize(self) -> None:
        self._show()

    def _judge_all(self) -> None:
        for _ in self.review.judge(new_coach(self.review.session, self._model)):
            if not self._is_open:
                return

    def _judged(self, _: None) -> None:
        self._progress.stop()
        self._show()

    # Drawing.

    @property
    def _played(self) -> Move | None:
        if self.index == self.review.length:
            return None
        return self.review.game.move_at(self.index)

    @property
    def _position_index(self) -> int:
        """At the end of a lost game, the best is a way to place the last hand."""
        if self._played is None and self._side == "best":
            return self.review.game.round_start(self.index)
        return self.index

    def _show(self) -> None:
        review = self.review
        position = review.game.position_after(self._position_index)
        at = f"Move {self.index + 1:,} of {review.length:,}" if self._played else "The end"
        self.title_bar.show(f"Review · {self._name_shown}", f"{at}  Score {position.score:,}")
        view = self._view()
        self.board.show(view)
        self.hand.show(position)
        self.hand.pick(view.ghost.slot if view.ghost else None)
        self.comment.show(*self._comment())
        self.moves.show(review.length + 1, self.index)
        if not review.session.opponent:
            risks = [verdict.risk for verdict in review.verdicts]
            self.chart.show_risks(risks + [None] * (review.length - len(risks)))
        self.chart.mark(review.worst_moves, self.index)

    def _view(self) -> BoardView:
        session = self.review.session
        if self._side == "opponent" and session.other_board:
            moves = len(session.other_board.actions)
            shown = min(self.index + 1, moves) if self._played else moves
            position = session.other_board.position_after(shown)
            return BoardView(position, foot=f"{session.names[1]}: {position.score:,}")

        position = session.game.position_after(self._position_index)
        tiles = session.second_players_tiles(self.index)
        if self._played is None:
            if self._side == "best":
                return BoardView(
                    position, plan=solution(position), foot="The last hand", frame="good"
                )
            return BoardView(position, tiles, foot="The end")

        mover = session.game.player_of(self.index)
        verdict = self.review.verdict(self.index)
        outlined = verdict.reason.cells if verdict and verdict.reason else NO_CELLS
        if self._side == "best" and verdict:
            best = verdict.best_move
            return BoardView(
                position,
                tiles,
                mover,
                ghost=best,
                outlined=outlined,
                foot="Best move",
                frame="good",
            )
        foot = f"{session.names[mover]} played"
        return BoardView(position, tiles, mover, ghost=self._played, outlined=outlined, foot=foot)

    def _comment(self) -> list[Paragraph]:
        review = self.review
        played = self._played
        verdict = review.verdict(self.index)
        if review.moves < review.length and self.index >= review.moves:
            return [Paragraph("This hand is still in play, so the coach keeps quiet.", "muted")]
        if played is None and review.done:
            return verdicts.on_game(review)
        if not (played and verdict):
            return [Paragraph(f"The coach is thinking… {FIRST_TIME}", "muted")]

        position = review.game.position_after(self.index)
        paragraphs = [
            *verdicts.on_move(position, played, verdict),
            *verdicts.on_better(position, verdict),
        ]
        if self.has_class("-short"):  # where there is no room to draw it
            paragraphs.append(Paragraph(f"Hand: {hand_in_words(position.hand)}.", "muted"))
        if position.opponent_hand:
            paragraphs.append(
                Paragraph(f"Other hand: {hand_in_words(position.opponent_hand)}.", "muted")
            )
        return paragraphs

    def _draw_header(self, width: int) -> Line:
        review = self.review
        session = review.session
        title = "Moves"
        if session.second_players_tiles(0) is not None:
            title += f" ({SECOND_PLAYERS_MARK} {session.names[1]})"
        note = ""
        if not review.done:
            note = f"judged {len(review.verdicts):,}"
        elif width > _NARROW_LIST:
            note = "risk after" if session.measure == "risk" else "points"
        return heading(title, width, self.context.style, note)

    def _draw_move(self, index: int, width: int) -> Line:
        review = self.review
        style = self.context.style
        if index == review.length:
            return [styled("The end", style.muted)]
        player = review.game.player_of(index)
        colour = None
        mark = " "
        if review.session.second_players_tiles(0) is not None:
            colour = style.player_colour(player)
            mark = SECOND_PLAYERS_MARK if player else " "
        move = describe(review.game.position_after(index), review.game.move_at(index))
        if width < 40:
            move = move.replace(" at ", " ")
        number = styled(f"{index + 1:>{len(str(review.length))}}{mark}", style.muted)
        verdict = review.verdict(index)
        grade = self._draw_grade(verdict, is_wide=width >= _NARROW_LIST) if verdict else []
        return spread([number, styled(move, colour)], grade, width)

    def _draw_grade(self, verdict: Verdict, is_wide: bool) -> Line:
        style = self.context.style
        grade = verdict.grade
        words = styled(f"{grade:<10}", style.tone(verdicts.TONES[grade]), bold=verdict.is_error)
        if not is_wide:
            return [words]
        if verdict.risk is not None:
            figure = percent(verdict.risk)
        else:
            figure = f"-{verdict.points_lost or 0:.0f}" if verdict.has_better else ""
        return [words, styled(f"{figure:>7}", style.muted)]

    # Going to a move.

    def go_to(self, index: int) -> None:
        self.index = max(0, min(index, self.review.length))
        if self._side == "best":
            self._side = "played"
        self._show()

    def on_row_list_chosen(self, message: RowList.Chosen) -> None:
        if message.is_second_click:
            self.action_flip()
        else:
            self.go_to(message.index)

    def on_game_chart_scrubbed(self, message: GameChart.Scrubbed) -> None:
        self.go_to(message.index)

    def action_step(self, moves: int) -> None:
        self.go_to(self.index + moves)

    def action_first(self) -> None:
        self.go_to(0)

    def action_last(self) -> None:
        self.go_to(self.review.length)

    def action_mistake(self) -> None:
        if worst := self.review.worst_moves:
            self.go_to(next((index for index in worst if index > self.index), worst[0]))

    def action_pause(self) -> None:
        self._is_playing = not self._is_playing
        if self._is_playing and self._played is None:
            self.go_to(0)

    def _play_on(self) -> None:
        if self._is_playing and self.is_in_view():
            self.go_to(self.index + 1)
            self._is_playing = self._played is not None

    def action_flip(self) -> None:
        review = self.review
        sides: list[Side] = ["played"]
        was_lost = self._played is None and review.game.position.over
        if was_lost or review.verdict(self.index):
            sides.append("best")
        if review.session.other_board:
            sides.append("opponent")
        following = sides.index(self._side) + 1 if self._side in sides else 0
        self._side = sides[following % len(sides)]
        self._show()

    # Playing again.

    def action_learn(self) -> None:
        if not self.review.done:
            self.context.notify("The coach has not finished judging the game.")
        elif not self.review.errors:
            self.context.notify("There are no mistakes to learn from.")
        else:
            self.context.open(PracticeScreen(self.context, self.review, self._model))

    def action_retry(self) -> None:
        game = self.review.game
        was_lost = self._played is None and game.position.over
        moves = game.round_start(self.index) if was_lost else self.index
        self.context.post(SessionRequested(self.review.session.retry_from(moves)))
