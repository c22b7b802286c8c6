"""The player's history, trends, best scores and results against each opponent."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.geometry import Size
from textual.widgets import DataTable, Static, TabbedContent, TabPane

from ai.analysis.review import Review
from tilegame.errors import TilegameError, harmless
from tilegame.io.files import write_atomically
from tilegame.modes.session import Session
from tilegame.records import record_text
from tilegame.render import stats as tables
from tilegame.render.lines import Line, Lines, styled, wrapped
from tilegame.storage import stats
from tilegame.storage.games import SavedGames
from tilegame.tui.context import Context
from tilegame.tui.keymap import bindings
from tilegame.tui.messages import SessionRequested
from tilegame.tui.screens.base import GameScreen, KeyHint, hint
from tilegame.tui.screens.review import ReviewScreen

_PAGES = {
    "history": "History",
    "trends": "Trends",
    "bests": "Best scores",
    "match": "Matches",
    "duel": "Duels",
}
_ROWS_A_LOAD = 100


class _Table(DataTable[Text], can_focus=False):
    """The screen takes the keys, so that they follow the player's own bindings."""

    def __init__(self) -> None:
        super().__init__(cursor_type="row", cursor_foreground_priority="css")

    def show(self, table: tables.Table) -> None:
        headings, rows = table
        self.clear(columns=True).add_columns(*headings)
        for row in rows:
            self.add_row(
                *(
                    Text(
                        harmless(cell),
                        justify="right" if cell.replace(",", "").isdigit() else "left",
                    )
                    for cell in row
                )
            )


class StatsScreen(GameScreen):
    KEY_CONTEXT = "stats"
    BINDINGS = bindings("stats")
    ABOUT = """Trends show one mode at a time; the up and down keys change it. In a mean, a game \
that you gave up counts at its score. Export writes the game as a record in the folder \
that you started tilegame from."""
    PALETTE_ACTIONS = ("continue", "export")

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.page, self.row = "history", 0
        self._tables = {page: _Table() for page in _PAGES if page != "trends"}
        self._tabs, self._notes = TabbedContent(), {kind: Static() for kind in ("match", "duel")}
        self._count, self._first_loaded, self._ranking = 0, -1, 0
        self._entries: list[stats.Entry] = []
        self._trends: list[tuple[str, list[stats.Entry]]] = []

    def parts(self) -> ComposeResult:
        with self._tabs:
            for page, title in _PAGES.items():
                with TabPane(title, id=page):
                    yield from filter(None, [self._notes.get(page)])
                    yield self._tables.get(page) or self.canvas(self._paint_trends)

    def on_mount(self) -> None:
        try:
            self._load()
        except TilegameError as error:
            self.show_error(error)

    def _load(self) -> None:
        def read(games: SavedGames) -> dict[str, tables.Table]:
            self._count = stats.game_count(games)
            self._trends = [
                (r, stats.finished_games(games, r, 200)) for r in stats.rankings_played(games)
            ]
            self._ratings = {kind: stats.rating(games, kind) for kind in self._notes}
            found = {"bests": tables.bests_table(stats.bests(games))}
            for kind in self._notes:
                found[kind] = tables.opponents_table(
                    kind, *(stats.standings(games, kind, a) for a in (False, True))
                )
            return found

        for page, table in self.context.storage.require(read).items():
            self._tables[page].show(table)
        for kind, note in self._notes.items():
            note.update(tables.rating_line(kind, self._ratings[kind]))
        self._go(0)

    def heading(self) -> tuple[str, Line]:
        return "Stats", [
            styled(
                f"Games stored: {self._count:,}" if self._count else "No games yet.",
                self.style.muted,
            )
        ]

    def key_hints(self) -> list[KeyHint]:
        on_game = [hint("review", "choose"), hint("continue"), hint("export")] * (
            self.page == "history"
        )
        on_trends = [hint("mode", "up", "down")] * (self.page == "trends")
        return [hint("page", "next"), *on_game, *on_trends, hint("back")]

    def _paint_trends(self, size: Size) -> Lines:
        if not self._trends:
            return wrapped("No finished games yet.", size.width, self.style.muted)
        ranking, games = self._trends[self._ranking % len(self._trends)]
        return tables.draw_trends(ranking, games, size.width, size.height - 1, self.style)

    def _go(self, row: int) -> None:
        """The history is loaded a hundred rows at a time, so a long one costs nothing."""
        if self.page == "trends":
            self._ranking = row
            return
        table = self._tables[self.page]
        if self.page == "history":
            self.row = max(0, min(row, self._count - 1))
            first, row = self.row - self.row % _ROWS_A_LOAD, self.row % _ROWS_A_LOAD
            if first != self._first_loaded:
                self._first_loaded = first
                self._entries = self.context.storage.ask(
                    lambda g: stats.history(g, _ROWS_A_LOAD, first), []
                )
                table.show(tables.history_table(self._entries))
        table.move_cursor(row=max(0, row))

    def _go_on(self, rows: int) -> None:
        if self.page == "trends":
            self._go(self._ranking + rows)
        else:
            loaded = self._first_loaded if self.page == "history" else 0
            self._go(loaded + self._tables[self.page].cursor_row + rows)

    def _with_chosen(self, use: Callable[[Session], None]) -> None:
        row = self._tables["history"].cursor_row
        try:
            for entry in self._entries[row : row + 1] if self.page == "history" else ():
                use(self.context.storage.require(lambda games: games.load(entry.id)))  # noqa: B023
        except TilegameError as error:
            self.show_error(error)

    def on_tabbed_content_tab_activated(self) -> None:
        self.page = self._tabs.active or self.page
        self.redraw()

    def on_data_table_row_selected(self) -> None:
        if self.usable:
            self.action_choose()

    def action_next(self, by: int = 1) -> None:
        pages = list(_PAGES)
        self.page = self._tabs.active = pages[(pages.index(self.page) + by) % len(pages)]

    def action_previous(self) -> None:
        self.action_next(-1)

    action_right, action_left = action_next, action_previous

    def action_up(self) -> None:
        self._go_on(-1)

    def action_down(self) -> None:
        self._go_on(1)

    def action_page_back(self) -> None:
        self._go_on(6 - self.size.height)

    def action_page_on(self) -> None:
        self._go_on(self.size.height - 6)

    def action_first(self) -> None:
        self._go(0)

    def action_last(self) -> None:
        self._go(self._count + _ROWS_A_LOAD)

    def action_choose(self) -> None:
        def review(saved: Session) -> None:
            saved.check_can_be_shown()
            self.open(ReviewScreen(self.context, Review.of(saved), f"game {saved.stored.id}"))

        self._with_chosen(review)

    def action_continue(self) -> None:
        self._with_chosen(lambda saved: self.context.post(SessionRequested(saved)))

    def action_export(self) -> None:
        self._with_chosen(self._export)

    def _export(self, session: Session) -> None:
        names = (
            f"tilegame-{session.stored.id}{f'-{copy}' if copy > 1 else ''}.json"
            for copy in count(1)
        )
        path = next(Path(name).absolute() for name in names if not Path(name).exists())
        write_atomically(
            path, record_text(session.game, with_seed=not session.hides_future).encode()
        )
        self.context.notify(f"Saved as {path}")
