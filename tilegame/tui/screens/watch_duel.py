"""Two agents in a duel, live."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.geometry import Size

from ai.agent import Agent
from ai.evaluation.race import DuelRace, DuelSnapshot
from tilegame.engine.deal import Deal
from tilegame.engine.rules import SLOTS
from tilegame.render.board import largest_scale
from tilegame.render.duel import draw_news, draw_side, duel_picture, stage
from tilegame.render.hand import slot_size
from tilegame.render.lines import Lines, centred, side_by_side, wrapped
from tilegame.tui.context import Context
from tilegame.tui.screens.playback import PlaybackScreen

_SIDE_WIDTH = SLOTS * slot_size(1)[0]


class DuelWatchScreen(PlaybackScreen):
    ABOUT = """Two agents take turns on one board, and the second player's tiles have a ○. They \
play each seed from both seats. A duel that you skip is played out unseen, and counts."""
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

    def parts(self) -> ComposeResult:
        yield self.canvas(self._paint)

    def _paint(self, size: Size) -> Lines:
        style, duel = self.style, self.shown and self.shown.snapshot
        if not isinstance(duel, DuelSnapshot):
            return centred(
                wrapped("Loading… The first time takes a few seconds.", size.width, style.muted),
                *size,
            )
        names, state, turns, last_round, standing = duel
        scale = largest_scale(size.width - _SIDE_WIDTH - 1, size.height)
        board = duel_picture(state, turns[-1:], style, 0).draw_labelled(
            scale, stage(state, last_round)
        )
        first, second = (draw_side(state, player, names[player], style) for player in (0, 1))
        tally = wrapped(f"{names[0]}: {standing}", _SIDE_WIDTH, bold=True)
        room = max(len(board), min(size.height, 22)) - len(first) - len(second) - len(tally)
        news = draw_news(turns, names, _SIDE_WIDTH, room, style)
        side = [*second, *tally, *news, *[[]] * (room - len(news)), *first]
        return centred(side_by_side([board, side], 1), size.width + 1, size.height)
