"""What the screens with an opponent share: its thinking, the rating, and the result."""

from collections.abc import Callable
from functools import cached_property

from ai.agent import Agent, begin_game
from ai.evaluation.config import Mode
from ai.levels import LEVELS, RATED_RANKINGS, RATINGS
from ai.registry.agents import AgentOptions, build_agent
from ai.training.runs import SHIPPED
from tilegame.engine.position import Move
from tilegame.errors import TilegameError
from tilegame.modes.request import versus_request
from tilegame.modes.versus import HUMAN, Opponent, Versus
from tilegame.render.charts import draw_lead
from tilegame.render.lines import Lines, printable, styled, wrapped
from tilegame.storage import stats
from tilegame.tui.context import Context
from tilegame.tui.dialogs.base import Choice, ChoiceDialog
from tilegame.tui.messages import GameRequested
from tilegame.tui.screens.base import KeyHint, hint
from tilegame.tui.screens.play import AFTER_FIRST_FRAME, PlayScreen

_OUTCOMES = {"win": "You win!", "loss": "You lose.", "tie": "It is a tie."}
_RESULT_SECONDS, _RESULT_WIDTH = 0.9, 46
RATING_HELP = """\
Games of the usual length against a level are rated. One that you leave counts as lost until you \
finish it. There are no hints and no undo."""


class VersusScreen(PlayScreen):
    LEAST_SIZE = 60, 23
    session: Versus

    def __init__(self, context: Context, session: Versus) -> None:
        super().__init__(context, session)
        self.failure = ""
        self._thinker, self._thinking = self.worker(self._opponent_failed), True
        self._result: ChoiceDialog | None = None

    def next_move(self, agent: Agent) -> Move:
        """The opponent's, from the game loop. This runs on a thread of its own."""
        raise NotImplementedError

    def opponent_chose(self, move: Move) -> None:
        """Show the move, play it, and then call `opponent_done`."""
        raise NotImplementedError

    def leads(self) -> list[int]:
        raise NotImplementedError

    @property
    def may_place(self) -> bool:
        return super().may_place and not self.failure

    @property
    def is_rated(self) -> bool:
        session = self.session
        counts = session.rated and not session.stored.is_copy and session.opponent in LEVELS
        return counts and session.ranking == RATED_RANKINGS[session.kind]

    def on_mount(self) -> None:
        if self.session.against.name != HUMAN:
            self.set_timer(
                AFTER_FIRST_FRAME, lambda: self._thinker.start(self._prepare, self._ready)
            )

    @cached_property
    def _agent(self) -> Agent:
        session, (name, model) = self.session, self.session.against
        mode: Mode = "duel" if session.kind == "duel" else "match"
        options = AgentOptions(model or (SHIPPED if name == "dqn" else None), mode, session.rounds)
        return build_agent(name, options)

    def _prepare(self) -> None:
        self._agent.prepare()
        begin_game(self._agent, self.session.game.dealer, self.session.kind == "duel")

    def _ready(self, _: None) -> None:
        self.opponent_done()

    def opponent_done(self) -> None:
        self._thinking = False
        self.let_opponent_move()
        self.redraw()

    def let_opponent_move(self) -> None:
        if not self._thinking and self.session.may_move(1):
            self._thinking = True
            self._thinker.start(lambda: self.next_move(self._agent), self.opponent_chose)

    def after_pause(self, seconds: float, then: Callable[[], object]) -> None:
        if self.context.settings.animations:
            self.set_timer(seconds, then)
        else:
            then()

    def _opponent_failed(self, error: TilegameError) -> None:
        self.failure = "The opponent failed. Continue this game from the history."
        self.cursor.set(None)
        self.leave()  # or every start would meet the same error
        self.show_error(error)
        self.redraw()

    def key_hints(self) -> list[KeyHint]:
        if self.session.outcome:
            return [hint("stats"), hint("rematch", "new"), hint("review")]
        return super().key_hints()

    def leaving_note(self) -> str:
        return (
            super().leaving_note() + " Until you finish it, it is rated as a loss." * self.is_rated
        )

    def outcome_line(self) -> str:
        return "{} {:,} to {:,}.".format(
            _OUTCOMES[self.session.outcome or "tie"], *self.session.scores
        )

    def game_ended(self) -> None:
        super().game_ended()
        self.set_timer(_RESULT_SECONDS, self._show_result)

    def _result_lines(self) -> Lines:
        session, style, kind = self.session, self.style, self.session.kind
        lines = wrapped(self.outcome_line(), _RESULT_WIDTH, style.warning, bold=True)
        if self.is_rated:
            change = self.context.storage.ask(lambda g: stats.rating_change(g, session), None)
            if change and not self.context.storage.is_waiting(session):
                _, before, after = change
                rating = f"Your {kind} rating: {before:,} → {after:,} ({after - before:+})"
                lines += wrapped(rating, _RESULT_WIDTH, style.accent, bold=True)
            lines.append(
                [
                    styled(
                        f"{session.opponent} is rated {RATINGS[kind][session.opponent]:,}.",
                        style.muted,
                    )
                ]
            )
        else:
            lines.append([styled("This game is not rated.", style.muted)])
        lines += wrapped(". ".join(self.summary()[:2]), _RESULT_WIDTH)
        leads = self.leads()
        stretched = [
            lead for lead in leads for _ in range(max(1, _RESULT_WIDTH // max(1, len(leads))))
        ]
        graph = draw_lead(stretched, _RESULT_WIDTH, 5, style)
        return [*lines, [], [styled("The lead, move by move", style.muted)], *graph]

    def _show_result(self) -> None:
        if not self.usable:
            return
        session, levels = self.session, list(LEVELS)
        choices = [
            Choice("Rematch", self.action_new, shortcut="new"),
            Choice("Review", self.action_review, shortcut="review"),
        ]
        if session.outcome == "win" and session.opponent in levels[:-1]:
            harder = Opponent(levels[levels.index(session.opponent) + 1])
            request = versus_request(session.kind, harder, session.rounds, session.rounds is None)
            choices.append(
                Choice(f"Try {harder.name}", lambda: self.context.post(GameRequested(request)))
            )
        choices.append(Choice("Look at the board", lambda: None))
        note = printable(self._result_lines(), self.style)
        self._result = ChoiceDialog(self.context, session.title, lambda: choices, note)
        self.open(self._result)

    def reviewed(self) -> None:
        if self._result and self._result.is_active:
            self._result.say(printable(self._result_lines(), self.style))

    def action_hint(self) -> None:
        self.message = f"No hints in a {self.session.kind}."

    def action_undo(self) -> None:
        self.message = f"No undo in a {self.session.kind}."
