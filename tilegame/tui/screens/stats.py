"""The player's history, best scores and results against each opponent."""

from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path

from textual import events
from textual.geometry import Region
from textual.widget import Widget

from tilegame.errors import TilegameError
from tilegame.io.files import write_atomically
from tilegame.modes.session import Session
from tilegame.records import record_text
from tilegame.render.lines import Line, Lines, styled
from tilegame.render.stats import draw_bests, draw_history, draw_score_chart, draw_standings
from tilegame.storage import stats
from tilegame.storage.games import SavedGames
from tilegame.tui.screens.base import Command, GameScreen
from tilegame.tui.widgets.canvas import Canvas
from tilegame.tui.widgets.key_bar import KeyHint

_PAGES = ("History", "Best scores", "Opponents")
_TAB_WIDTH = 16
_CHART_HEIGHT = 6


class StatsScreen(GameScreen):
    PLACE = "stats"

    def __init__(self, games: SavedGames) -> None:
        super().__init__()
        self.page = self.row = 0
        self.tabs, self.chart, self.table = Canvas("tabs"), Canvas("chart"), Canvas("table")
        self._games = games
        self._count, self._scores = stats.game_count(games), stats.recent_scores(games, 120)
        self._bests = stats.bests(games)
        self._standings = stats.standings(games), stats.standings(games, assisted=True)
        self._top = 0
        self._entries: list[stats.Entry] = []

    def parts(self) -> Iterable[Widget]:
        return self.tabs, self.chart, self.table

    def arrange_parts(self, room: Region) -> None:
        width = min(room.width - 2, 120)
        left = (room.width - width) // 2
        chart = _CHART_HEIGHT if self.page == 0 and self._scores else 0
        self.tabs.put(left, room.y, width, 2)
        self.chart.put(left, room.y + 2, width, chart)
        self.table.put(left, room.y + 2 + chart, width, room.height - 2 - chart)

    def heading(self) -> tuple[str, Line]:
        return "Stats", [styled(f"Games stored: {self._count:,}", self.style.muted)]

    def key_hints(self) -> list[KeyHint]:
        on_game = [("choose", "review"), ("continue", "continue"), ("export", "export")]
        hints = [("next", "page"), *(on_game if self.page == 0 else []), ("back", "back")]
        return [self.hint(*hint) for hint in hints]

    def commands(self) -> list[Command]:
        return [
            ("Review the chosen game", "choose"),
            ("Continue the chosen game", "continue"),
            ("Export the chosen game", "export"),
        ]

    def draw_parts(self) -> None:
        style, width = self.style, self.chart.area.width
        tabs = [
            styled(f"[ {name} ]".ljust(_TAB_WIDTH), style.warning, bold=True)
            if page == self.page
            else styled(f"  {name}".ljust(_TAB_WIDTH), style.muted)
            for page, name in enumerate(_PAGES)
        ]
        self.tabs.draw([tabs])
        self.chart.draw(draw_score_chart(self._scores[-width:], width, _CHART_HEIGHT - 2, style))
        if not self._count and self.page < 2:
            self.table.draw(self.table.wrap("No games yet.", style.muted))
        elif self.page == 0:
            self.table.draw(self._history())
        else:
            self.table.draw(self._summary()[self.row :])

    def _summary(self) -> Lines:
        if self.page == 1:
            return draw_bests(self._bests, self.style)
        return draw_standings(*self._standings, self.style)

    def _history(self) -> Lines:
        """Only the rows in view are fetched, so a long history costs nothing."""
        rows = self.table.area.height - 1
        self._top = max(min(self._top, self.row), self.row - rows + 1)
        try:
            self._entries = stats.history(self._games, rows, self._top)
        except TilegameError as error:
            self._entries = []
            return self.table.wrap(str(error), self.style.bad)
        return draw_history(self._entries, self.style, self._chosen_id())

    def _chosen_id(self) -> int | None:
        in_view = self.row - self._top
        return (
            self._entries[in_view].id if self.page == 0 and in_view < len(self._entries) else None
        )

    def _go(self, row: int) -> None:
        last = len(self._summary()) - self.table.area.height if self.page else self._count - 1
        self.row = max(0, min(row, last))

    def _turn_to(self, page: int) -> None:
        self.page, self.row = page % len(_PAGES), 0
        self.rearrange()

    def _with_chosen(self, use: Callable[[Session], None]) -> None:
        try:
            if game_id := self._chosen_id():
                use(self._games.load(game_id))
        except TilegameError as error:
            self.tilegame.report(error)

    def pressed(self, event: events.MouseDown) -> None:
        tab, point = self.tabs.local(event.screen_offset), self.table.local(event.screen_offset)
        if tab is not None and tab.x // _TAB_WIDTH < len(_PAGES):
            self._turn_to(tab.x // _TAB_WIDTH)
        elif point is not None and self.page == 0 and 0 < point.y <= len(self._entries):
            if self._top + point.y - 1 == self.row:
                self.action_choose()
            self._go(self._top + point.y - 1)

    def on_mouse_scroll_down(self) -> None:
        if self.usable:
            self.perform("down")

    def on_mouse_scroll_up(self) -> None:
        if self.usable:
            self.perform("up")

    def action_next(self) -> None:
        self._turn_to(self.page + 1)

    def action_previous(self) -> None:
        self._turn_to(self.page - 1)

    action_right, action_left = action_next, action_previous

    def action_up(self) -> None:
        self._go(self.row - 1)

    def action_down(self) -> None:
        self._go(self.row + 1)

    def action_page_back(self) -> None:
        self._go(self.row - self.table.area.height)

    def action_page_on(self) -> None:
        self._go(self.row + self.table.area.height)

    def action_first(self) -> None:
        self._go(0)

    def action_last(self) -> None:
        self._go(self._count + len(self._summary()))

    def action_choose(self) -> None:
        self._with_chosen(lambda saved: self.tilegame.open_review(saved, f"game {saved.id}"))

    def action_continue(self) -> None:
        self._with_chosen(self.tilegame.play)

    def action_export(self) -> None:
        self._with_chosen(self._export)

    def _export(self, session: Session) -> None:
        names = (f"tilegame-{session.id}{f'-{copy}' if copy > 1 else ''}.json" for copy in count(1))
        path = next(Path(name).absolute() for name in names if not Path(name).exists())
        write_atomically(path, record_text(session.game).encode())
        self.tilegame.tell(f"Saved as {path}")
