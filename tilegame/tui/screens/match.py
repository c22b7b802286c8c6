"""A match: the player's board, and the opponent's beside it."""

from collections.abc import Iterator

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.geometry import Size

from ai.agent import Agent, play_on
from ai.analysis.review import match_leads
from tilegame.engine.game import Step
from tilegame.engine.position import Move, Position
from tilegame.modes.match import Match
from tilegame.render.board import BoardPicture, board_size, largest_scale
from tilegame.render.charts import draw_lead
from tilegame.render.hand import slot_size
from tilegame.render.lines import Lines, styled, wrapped
from tilegame.tui.context import Context
from tilegame.tui.screens.placing import PLACING_HELP, cheer
from tilegame.tui.screens.versus import RATING_HELP, VersusScreen
from tilegame.tui.widgets.risk_gauge import RISK_HELP

_ANSWER_SECONDS, _PLAY_ON_SECONDS = 0.25, 0.06
_TALLY_WIDTH = 13


class MatchScreen(VersusScreen):
    ABOUT = f"""You both get the same hands, and the higher score wins. A side that is stuck keeps \
its score. The graph rises while you lead. {RATING_HELP}\n{PLACING_HELP}\n{RISK_HELP}"""
    PALETTE_ACTIONS = ("gauge", *VersusScreen.PALETTE_ACTIONS)
    session: Match

    def __init__(self, context: Context, session: Match) -> None:
        super().__init__(context, session)
        self.rival_board, self._rival_scale = self.canvas(self._paint_rival, "rival"), 1
        self._last_step: Step | None = None
        self._steps: Iterator[Step] | None = None
        self._leads = match_leads(*session.boards)

    def side_parts(self) -> ComposeResult:
        yield self.hand
        yield Horizontal(self.rival_board, self.canvas(self._paint_tally, "tally"), id="rivalry")
        yield from (self.canvas(self._paint_status, "status"), self.gauge)

    def fit(self, room: Size) -> None:
        super().fit(room)
        width, height = self.side_size
        self._rival_scale = largest_scale(
            width - _TALLY_WIDTH - 1, height - slot_size(self.hand_scale)[1] - 3
        )
        self.rival_board.resize(*board_size(self._rival_scale))

    def stage(self) -> str:
        return self._stage(self.position)

    def _stage(self, position: Position) -> str:
        rounds = self.session.rounds
        if not position.hand:
            return "Done"
        if position.over:
            return "Stuck"
        return f"Round {position.round:,}" + (f" of {rounds:,}" if rounds else "")

    def leads(self) -> list[int]:
        return match_leads(*self.session.boards)

    def _paint_rival(self, _: Size) -> Lines:
        step, position, name = self._last_step, self.session.position(1), self.session.opponent
        picture = BoardPicture(position, self.style)
        if step:
            picture.mark(step.before.covered_by(step.move))
        if step and step.lines > 1:
            picture.flash(step.before.lines_cleared_by(step.move)[0], 0.8, "★")
            return picture.draw(self._rival_scale, name, cheer(step.lines), self.style.warning)
        return picture.draw(self._rival_scale, name, self._stage(position))

    def _paint_tally(self, size: Size) -> Lines:
        style, (mine, theirs) = self.style, self.session.scores
        lead = (
            f"{abs(mine - theirs):,} {'ahead' if mine > theirs else 'behind'}"
            if mine != theirs
            else "tied"
        )
        last = f"  +{self._last_step.points}" if self._last_step else ""
        return [
            [styled("You", style.muted)],
            [styled(f"{mine:,}", style.player_colour(0), bold=True)],
            [styled(self.session.against.name, style.muted)],
            [styled(f"{theirs:,}", style.player_colour(1), bold=True), styled(last, style.muted)],
            [styled(lead, bold=True)],
            *draw_lead(self._leads, size.width, min(9, size.height - 5), style),
        ]

    def _paint_status(self, size: Size) -> Lines:
        session, style, step = self.session, self.style, self._last_step
        if session.outcome:
            return wrapped(self.outcome_line(), size.width, style.warning, bold=True)
        if self.failure:
            return wrapped(self.failure, size.width, style.bad)
        if session.game.over:
            return wrapped(
                f"Your score stands while {session.opponent} plays on.", size.width, style.muted
            )
        news = "Last round: take every point!" * (self.position.round == session.rounds)
        if not news and step and step.lines > 1:
            news = f"{session.against.name} clears {step.lines} lines: +{step.points}"
        return [
            *wrapped(news, size.width, style.bad, True),
            *wrapped(self.message, size.width, style.warning, True),
        ]

    def place(self, move: Move) -> None:
        super().place(move)
        self.let_opponent_move()

    def next_move(self, agent: Agent) -> Move:
        self._steps = self._steps or play_on(
            agent, self.session.game.dealer, self.session.position(1)
        )
        return next(self._steps).move

    def opponent_chose(self, move: Move) -> None:
        own, other = map(len, self.session.actions)
        self.after_pause(
            _ANSWER_SECONDS if own - other == 1 else _PLAY_ON_SECONDS, lambda: self._play(move)
        )

    def _play(self, move: Move) -> None:
        if self.session.may_move(1):
            self._last_step = self.session.play(move, 1)
            own, other = self.session.boards  # the player may be some moves ahead
            as_far = own.position_after(min(len(own.actions), len(other.actions)))
            self._leads.append(as_far.score - other.position.score)
            self.position_changed()
        self.opponent_done()

    def action_gauge(self) -> None:
        self.context.change("danger_gauge", not self.context.settings.danger_gauge)
