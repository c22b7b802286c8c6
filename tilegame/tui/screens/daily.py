"""The daily game: how the agents do on its hands, the streak, and the line to share."""

from collections import deque
from collections.abc import Callable
from datetime import date

from ai.agent import play_game
from ai.registry.agents import make_agent
from tilegame.engine.game import dealt
from tilegame.engine.notation import counted
from tilegame.modes.daily import Daily, next_game_in, streak, today
from tilegame.render.lines import Lines, gap, printable, side_by_side, styled, wrapped
from tilegame.render.stats import draw_calendar
from tilegame.storage import stats
from tilegame.storage.games import SavedGames
from tilegame.tui.context import Context
from tilegame.tui.dialogs.base import Choice, ChoiceDialog, confirmation
from tilegame.tui.screens.base import KeyHint, hint
from tilegame.tui.screens.play import AFTER_FIRST_FRAME
from tilegame.tui.screens.solo import SoloScreen

_RIVALS = "random", "greedy", "heuristic", "dqn"


class DailyScreen(SoloScreen):
    ABOUT = f"Everyone gets the same hands on a date, and the first try counts.\n{SoloScreen.ABOUT}"
    PALETTE_ACTIONS = ("today", "copy", *SoloScreen.PALETTE_ACTIONS)
    session: Daily

    def __init__(self, context: Context, session: Daily) -> None:
        super().__init__(context, session)
        self._counting, self._days, self.rivals = session, dict[date, int](), dict[str, int]()

    def on_mount(self) -> None:
        self.look_up(self._read_history, self._take_history)
        rivals = self.worker()
        self.set_timer(
            4 * AFTER_FIRST_FRAME, lambda: rivals.start(self._play_rivals, lambda _: self.redraw())
        )

    def _read_history(self, games: SavedGames) -> tuple[Daily, dict[date, int]]:
        return stats.first_daily(games, self.session), stats.daily_scores(games)

    def _take_history(self, history: tuple[Daily, dict[date, int]]) -> None:
        self._counting, self._days = history

    def _play_rivals(self) -> None:
        dealer = self.session.game.dealer
        for name in _RIVALS:
            agent = make_agent(name, "shipped" if name == "dqn" else None)
            [last] = deque(play_game(agent, dealer, dealt(dealer)), 1)
            self.rivals = self.rivals | {name: last.after.score}

    def _streak(self) -> str:
        return f"Streak: {counted(streak(self._days, today()), 'day')}"

    def _next_game(self) -> str:
        if self.session.day < today():
            return "A new game is ready"
        return f"Next in {next_game_in()}"

    def key_hints(self) -> list[KeyHint]:
        if self.session.outcome:
            return [*super().key_hints(), hint("today"), hint("copy")]
        return [*super().key_hints()[:-1], hint("today")]

    def news(self, width: int) -> Lines:
        score, style = self.position.score, self.style
        ahead = sorted((points, name) for name, points in self.rivals.items() if points >= score)
        target = f"Next to beat: {ahead[0][1]}, {ahead[0][0]:,}" if ahead else ""
        practice = f"This is practice. Your first try, {self._counting.scores[0]:,}, counts."
        lines = [self._streak(), target, practice * (self._counting is not self.session)]
        return [*wrapped("\n".join(filter(None, lines)), width, style.accent), *super().news(width)]

    def verdict(self, width: int) -> Lines:
        return [
            *super().verdict(width),
            *wrapped(self._counting.share_line, width, self.style.accent),
            *wrapped(self._next_game(), width, self.style.muted),
        ]

    def game_ended(self) -> None:
        super().game_ended()
        self.look_up(self._read_history, self._take_history)
        self.set_timer(0.8, lambda: self.action_today() if self.usable else None)

    def with_assistance(self, then: Callable[[], object]) -> None:
        if self.session.assisted:
            super().with_assistance(then)
            return
        note = "This try is the one that counts. A hint or an undo marks it as assisted."
        yes = Choice("Go on, assisted", then)
        self.open(confirmation(self.context, "Get help?", note, yes, "Keep it unassisted"))

    def leave(self) -> None:
        """It stays the game that `--daily` goes back to."""

    def action_today(self) -> None:
        style, own = self.style, self._counting.scores[0]
        day = "today's" if self.session.day == today() else "that day's"
        table = [[styled(f"On {day} hands", bold=True)]]
        for points, name in sorted(
            [(own, "you"), *((p, n) for n, p in self.rivals.items())], reverse=True
        ):
            colour = style.warning if name == "you" else None
            table.append([styled(f"{name:<10}{points:>8,}", colour, name == "you")])
        table += [[gap(18)], [styled(self._streak(), style.warning, True)]]
        table.append([styled(self._next_game(), style.muted)])
        lines = side_by_side([table, draw_calendar(today(), self._days, style)], 3)
        lines += [[], *wrapped(self._counting.share_line, 48, style.accent)]
        choices = [
            Choice("Close", lambda: None),
            Choice("Copy the line to share", self.action_copy, shortcut="copy"),
        ]
        choices += [
            Choice("Review", self.action_review, shortcut="review"),
            Choice("New game", self.action_new, shortcut="new"),
        ] * bool(self.session.outcome)
        self.open(
            ChoiceDialog(self.context, self.session.title, lambda: choices, printable(lines, style))
        )

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._counting.share_line)
        self.context.notify(f"Copied, if your terminal allows it:\n{self._counting.share_line}")
