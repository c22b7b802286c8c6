"""Agents playing live: one with all that it thinks, or several side by side."""

import math
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid
from textual.geometry import Size

from ai.agent import Agent
from tilegame.engine.deal import Deal
from tilegame.render.risk import RISK_HELP
from tilegame.tui.context import Context
from tilegame.tui.keymap import EVERYWHERE, bind
from tilegame.tui.screens.playback import PLAYBACK_BINDINGS, PlaybackScreen
from tilegame.tui.widgets.agent_card import LEAST_SIZE, AgentCard, card_scale
from tilegame.tui.widgets.lone_agent import LoneAgent
from tilegame.tui.workers.commentary import CommentedRace, RaceFrame

_HELP = """\
All agents get the same hands. ★ marks the leader, and • the last piece placed. A game that you \
skip is played out unseen, so that it cannot bias the mean; if that takes too long, the mean is \
shown as a lower bound.
A heat map is for one piece: each free cell shows the best move over it, from 0 to 9. A bandit \
explores when it pulls an arm other than the one with the best mean. The baselines' lines are \
their means over 200 games."""
_BARS = 2
"""The rows of the title and the footer."""


class RaceScreen(PlaybackScreen[RaceFrame]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *PLAYBACK_BINDINGS,
        bind("thoughts", "heat map"),
        bind("heat_piece"),
        bind("feature"),
        *EVERYWHERE,
    ]
    PALETTE_ACTIONS = ("new", "thoughts", "heat_piece", "feature")

    def __init__(
        self,
        context: Context,
        count: int,
        build: Callable[[], Sequence[Agent]],
        deal: Deal,
        seed: int,
    ) -> None:
        super().__init__(
            context, lambda: CommentedRace(build(), deal, seed), f"{deal} · seed {seed}", 4
        )
        self._count = count
        self._first = 0
        self._heat_piece: int | None = None
        """How many pieces on from an agent's own choice the heat map is for, if it is on."""
        self.cards = [AgentCard(context) for _ in range(count)]
        self._grid = Grid(*self.cards)
        self._lone = LoneAgent(context)

    def body(self) -> ComposeResult:
        yield self._lone if self._count == 1 else self._grid

    def about(self) -> str:
        return f"{_HELP}\n{RISK_HELP}"

    def least_size(self) -> tuple[int, int]:
        if self._count == 1:
            return 60, 22
        width, height = LEAST_SIZE
        columns = max(2, min(self._count, self.app.size.width // width))
        return columns * width, math.ceil(self._count / columns) * height + _BARS

    def on_resize(self) -> None:
        """Of the grids with the largest boards, the one with the fewest empty places."""
        width, height = self.app.size

        def merit(columns: int) -> tuple[int, int, int]:
            rows = math.ceil(self._count / columns)
            room = Size(width // columns, (height - _BARS) // rows)
            return card_scale(room), -rows * columns, columns

        self._grid.styles.grid_size_columns = max(range(1, self._count + 1), key=merit)

    def show(self, frame: RaceFrame) -> None:
        snapshots = frame.snapshots
        if self._count == 1:
            self._lone.show(frame, self._heat_piece)
            return
        for place, card in enumerate(self.cards):
            own = snapshots[(place + self._first) % self._count]
            rivals = (other.position.score for other in snapshots if other is not own)
            card.show(own, own.position.score > max(rivals), self._heat_piece)

    def _show_again(self) -> None:
        if self.shown:
            self.show(self.shown.snapshot)

    def action_thoughts(self) -> None:
        self._heat_piece = 0 if self._heat_piece is None else None
        self._show_again()

    def action_heat_piece(self) -> None:
        self._heat_piece = 0 if self._heat_piece is None else self._heat_piece + 1
        self._show_again()

    def action_feature(self) -> None:
        self._first += 1
        self._show_again()
