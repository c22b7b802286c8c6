"""A match: the player's board, and the opponent's beside it."""

from collections.abc import Iterable
from functools import cached_property

from textual.geometry import Region
from textual.widget import Widget

from ai.agent import Agent
from ai.registry import AgentOptions, build_agent
from tilegame.engine.game import Step
from tilegame.engine.position import Move, Position
from tilegame.engine.rng import agent_seed
from tilegame.errors import TilegameError
from tilegame.modes.session import Session
from tilegame.render.board import BoardPicture, board_size, largest_scale
from tilegame.render.lines import Line, Lines, styled
from tilegame.tui.screens.play import PlayScreen
from tilegame.tui.widgets.canvas import Canvas

_ANSWER_SECONDS, _PLAY_ON_SECONDS = 0.25, 0.06
_TALLY_WIDTH = 13
_OUTCOMES = {"win": "You win!", "loss": "You lose.", "tie": "It is a tie."}


class MatchScreen(PlayScreen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        assert session.match and session.opponent
        self.match, self.opponent = session.match, session.opponent
        self.rival_board, self.tally = Canvas("rival"), Canvas("tally")
        self.failure = ""
        self._rival_scale = 1
        self._rival_errand = self.errand(self._rival_failed)
        self._rival_step: Step | None = None
        self._rival_busy = False

    def least_size(self) -> tuple[int, int]:
        return 60, 23

    def parts(self) -> Iterable[Widget]:
        return *super().parts(), self.rival_board, self.tally

    def on_mount(self) -> None:
        self._rival_busy = True
        self.set_timer(0.05, lambda: self._rival_errand.start(self._prepare, self._rival_ready))

    def name_of_game(self) -> str:
        return f"Match vs {self.opponent}"

    def arrange_side(self, side: Region) -> None:
        self._rival_scale = largest_scale(side.width - _TALLY_WIDTH - 1, side.height - 2)
        width, height = board_size(self._rival_scale)
        self.rival_board.put(side.x, side.y, width, height)
        self.tally.put(side.x + width + 1, side.y, side.width - width - 1, height)
        self.status.put(side.x + 1, side.y + height, side.width - 2, side.height - height)

    def draw_parts(self) -> None:
        super().draw_parts()
        match, step = self.match, self._rival_step
        self.draw_table(foot=self._stage(match.player.position))
        picture = BoardPicture(match.rival.position, self.style)
        if step:
            picture.mark(step.before.covered_by(step.move))
        stage = self._stage(match.rival.position)
        self.rival_board.draw(picture.draw(self._rival_scale, self.opponent, stage))
        self.tally.draw(self._scores())
        self.status.draw(self._news())

    def _stage(self, position: Position) -> str:
        rounds = self.match.rounds
        if not position.hand:
            return "Done"
        if position.over:
            return "Stuck"
        return f"Round {position.round}" + (f" of {rounds}" if rounds else "")

    def _scores(self) -> Lines:
        style, mine = self.style, self.match.player.position.score
        theirs = self.match.rival.position.score
        lead = f"{abs(mine - theirs):,} {'ahead' if mine > theirs else 'behind'}"
        last: Line = (
            [styled(f"  +{self._rival_step.points}", style.muted)] if self._rival_step else []
        )
        return [
            [],
            [styled("You", style.muted)],
            [styled(f"{mine:,}", style.accent, bold=True)],
            [],
            [styled(self.opponent, style.muted)],
            [styled(f"{theirs:,}", style.warning, bold=True), *last],
            [],
            [styled(lead if mine != theirs else "level", bold=True)],
        ]

    def _news(self) -> Lines:
        wrap, match = self.status.wrap, self.match
        if match.result:
            scores = f"{match.player.position.score:,} to {match.rival.position.score:,}"
            return wrap(f"{_OUTCOMES[match.result]} {scores}.", self.style.warning, bold=True)
        if self.failure:
            return wrap(
                "The opponent failed. Continue this match from the history.", self.style.bad
            )
        if match.done(match.player):
            return wrap(f"Your score stands while {self.opponent} plays on.", self.style.muted)
        return wrap(self.message, self.style.warning, bold=True)

    @property
    def may_place(self) -> bool:
        return self.session.awaits_player and not self.failure

    def place(self, move: Move) -> None:
        super().place(move)
        self._let_rival_move()

    def action_hint(self) -> None:
        self.message = "No hints in a match."

    def action_undo(self) -> None:
        self.message = "No undo in a match."

    @cached_property
    def _agent(self) -> Agent:
        agent = build_agent(self.opponent, AgentOptions(match_rounds=self.match.rounds))
        agent.begin(agent_seed(self.match.rival.dealer.seed or 0))
        return agent

    def _prepare(self) -> None:
        self._agent.prepare()

    def _rival_ready(self, _: None) -> None:
        self._rival_busy = False
        self._let_rival_move()

    def _let_rival_move(self) -> None:
        if self._rival_busy or not self.match.rival_may_move:
            return
        self._rival_busy = True
        position, last_step = self.match.rival.position, self._rival_step

        def think() -> Move:
            if last_step:
                self._agent.observe(last_step)
            return self._agent.choose(position)

        behind = len(self.match.player.actions) - len(self.match.rival.actions)
        pause = _ANSWER_SECONDS if behind == 1 else _PLAY_ON_SECONDS
        if self.tilegame.settings.animations:
            self.set_timer(pause, lambda: self._rival_errand.start(think, self._rival_moved))
        else:
            self._rival_errand.start(think, self._rival_moved)

    def _rival_moved(self, move: Move) -> None:
        if not self.match.result:
            self._rival_step = self.match.rival.play(move)
            self.save()
        if not self.may_place:
            self.cursor.set(None)
        self._rival_ready(None)
        self.redraw()

    def _rival_failed(self, error: TilegameError) -> None:
        self.failure = str(error)
        self.cursor.set(None)
        self.tilegame.autosave.set_aside(self.session)  # or every start would meet the same error
        self.tilegame.report(error)
        self.redraw()
