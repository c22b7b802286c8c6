"""Two agents in a duel, live."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from ai.agent import Agent
from ai.evaluation.race import DuelRace, DuelSnapshot
from tilegame.engine.bitboard import NO_CELLS
from tilegame.engine.deal import Deal
from tilegame.modes.duel import duel_stage
from tilegame.render.news import news_of_turn
from tilegame.tui.context import Context
from tilegame.tui.keymap import EVERYWHERE
from tilegame.tui.screens.playback import PLAYBACK_BINDINGS, PlaybackScreen
from tilegame.tui.widgets.board import Board, BoardView
from tilegame.tui.widgets.board_layout import BoardLayout
from tilegame.tui.widgets.chart import GameChart
from tilegame.tui.widgets.hand import Hand
from tilegame.tui.widgets.move_log import MoveLog
from tilegame.tui.widgets.note import Note, Paragraph

_TURNS_LOGGED = 12
_HELP = """\
Two agents take turns on one board, and the second player's tiles have a ○. They play each seed \
from both seats. A duel that you skip is played out unseen, and counts."""


class DuelWatchScreen(PlaybackScreen[DuelSnapshot]):
    BINDINGS: ClassVar[list[BindingType]] = [*PLAYBACK_BINDINGS, *EVERYWHERE]
    PALETTE_ACTIONS = ("new",)
    LEAST_SIZE = 60, 23

    def __init__(
        self,
        context: Context,
        build: Callable[[], Sequence[Agent]],
        deal: Deal,
        seed: int,
        rounds: int,
    ) -> None:
        super().__init__(
            context, lambda: DuelRace(build(), deal, seed, rounds), f"duel · seed {seed}", 2
        )
        self.board = Board(context)
        self.hands = Hand(context, player=0), Hand(context, player=1)
        self.tally = Note(context)
        self.moves = MoveLog(context)
        self.chart = GameChart(context)

    def body(self) -> ComposeResult:
        yield BoardLayout(
            self.board, self.hands[1], self.tally, self.moves, self.chart, self.hands[0]
        )

    def about(self) -> str:
        return _HELP

    def show(self, duel: DuelSnapshot) -> None:
        state = duel.state
        latest = NO_CELLS
        if duel.turns:
            last = duel.turns[-1]
            latest = last.step.before.covered_by(last.move)
            if state.first != self.board.view.position:
                self.board.celebrate(last.step, last.player)
        stage = duel_stage(state, duel.last_round)
        self.board.show(BoardView(state.first, state.seconds_tiles, latest=latest, foot=stage))
        for player, hand in enumerate(self.hands):
            hand.show(state.seen_by(player), duel.names[player], player == state.player)
        record = f"{duel.names[0]}: {duel.standing}" if sum(duel.standing) else "Their first duel"
        self.tally.show(Paragraph(record, bold=True))
        turns = duel.turns[-_TURNS_LOGGED:]
        self.moves.show(news for turn in turns for news in news_of_turn(turn, duel.names))
        self.chart.show_leads([turn.after.lead for turn in duel.turns])
