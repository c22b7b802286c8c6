"""Agents playing live, side by side."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container
from textual.geometry import Size

from ai.agent import Agent
from ai.evaluation.race import Race, Snapshot
from tilegame.engine.deal import Deal
from tilegame.render.board import board_size
from tilegame.render.lines import Lines, centred, wrapped
from tilegame.render.watch import NOTES_WIDTH, View, draw_panel, panel_scale
from tilegame.tui.context import Context
from tilegame.tui.screens.base import KeyHint, hint
from tilegame.tui.screens.playback import PlaybackScreen

_SMALL_PANEL_WIDTH = board_size(1)[0] + NOTES_WIDTH + 1


class RaceScreen(PlaybackScreen):
    ABOUT = """All agents get the same hands. ★ marks the leader, and • the last piece placed. \
A game that you skip is played out unseen, so that it cannot bias the mean; if that takes too \
long, the mean is shown as a lower bound.
A network's heat map is for one piece: each free cell shows the best move over it, from 0 to 9. A \
bandit pulls the arm whose mean and bonus add up to most, and explores when that is not the arm \
with the best mean."""
    PALETTE_ACTIONS = ("new", "thoughts", "heat_piece", "feature")

    def __init__(
        self,
        context: Context,
        count: int,
        build: Callable[[], Sequence[Agent]],
        deal: Deal,
        seed: int,
    ) -> None:
        super().__init__(context, lambda: Race(build(), deal, seed), f"{deal} · seed {seed}", 4)
        self.panels = [self.canvas(partial(self._paint_panel, number)) for number in range(count)]
        self._grid, self._view, self._first = Container(*self.panels, id="panels"), View(), 0
        self._has = set[str]()
        """The kinds of thought that the agents have shown so far."""

    def least_size(self) -> tuple[int, int]:
        count = len(self.panels)
        if count > 3 and self.app.size.height >= 42:
            return (NOTES_WIDTH + 1) * math.ceil(count / 2), 42
        return max(60, (NOTES_WIDTH + 1) * count), 22

    def parts(self) -> ComposeResult:
        yield self._grid

    def fit(self, room: Size) -> None:
        """The grid with the largest boards. If all would be small, the first gets a large one."""
        count, (width, height), grid = len(self.panels), room, self._grid.styles

        def merit(columns: int) -> tuple[int, int, int]:
            rows = math.ceil(count / columns)
            return panel_scale(width // columns, height // rows), -rows * columns, columns

        scale, _, columns = max(map(merit, range(1, count + 1)))
        others_fit = count > 1 and panel_scale(_SMALL_PANEL_WIDTH, height // (count - 1))
        large = panel_scale(width - _SMALL_PANEL_WIDTH, height)
        features = scale == 1 and others_fit and large > 1 and height > board_size(large)[1] + 5
        grid.grid_size_columns = 2 if features else columns
        grid.grid_size_rows = count - 1 if features else math.ceil(count / columns)
        grid.grid_columns = f"{board_size(large)[0] + 2} 1fr" if features else "1fr"
        self.panels[0].styles.row_span = count - 1 if features else 1

    @property
    def _snapshots(self) -> list[Snapshot]:
        return self.shown.snapshot if self.shown and isinstance(self.shown.snapshot, list) else []

    def _paint_panel(self, number: int, size: Size) -> Lines:
        snapshots = self._snapshots
        if not snapshots:
            return centred(
                wrapped(
                    "Loading… The first time takes a few seconds.", size.width - 2, self.style.muted
                ),
                *size,
            )
        own = snapshots[(number + self._first) % len(snapshots)]
        others = [other.position.score for other in snapshots if other is not own]
        leads = bool(others) and own.position.score > max(others)
        return draw_panel(own, leads, self._view, size, self.style)

    def key_hints(self) -> list[KeyHint]:
        for q_values, plan, _ in (snapshot.explanation for snapshot in self._snapshots):
            self._has |= {name for name, has in (("Q-values", q_values), ("plan", plan)) if has}
        return [
            *super().key_hints(),
            *[hint("swap", "feature")] * (len(self.panels) > 1 and not self._view.thoughts),
            *(hint(name, "thoughts") for name in sorted(self._has)[:1]),
            *[hint("piece", "heat_piece")] * (self._view.thoughts and "Q-values" in self._has),
        ]

    def action_thoughts(self) -> None:
        self._view = View(not self._view.thoughts)

    def action_heat_piece(self) -> None:
        self._view = View(True, self._view.heat_piece + self._view.thoughts)

    def action_feature(self) -> None:
        self._first += 1
