"""The best score of each kind of game, and under those the top games of the chosen kind."""

from functools import partial

from textual.containers import Vertical

from tilegame.render import stats as tables
from tilegame.storage import stats
from tilegame.tui.context import Context
from tilegame.tui.widgets.chart import Chart
from tilegame.tui.widgets.tables import TextTable

_TOP_GAMES = 50


class BestScores(Vertical):
    def __init__(self, context: Context) -> None:
        self.table = TextTable(context)
        self._chart = Chart(context)
        super().__init__(self.table, self._chart)
        self._storage = context.storage
        self._ranked: list[stats.Best] = []
        self._top_games: list[stats.Entry] = []

    @property
    def best_game(self) -> stats.Entry | None:
        return self._top_games[0] if self._top_games else None

    def show(self, bests: list[stats.Best]) -> None:
        self._ranked = tables.of_usual_length(bests)
        self.table.show_table(tables.bests_table(bests))
        self.table.styles.height = 1 + self.table.count
        self.show_top_games()

    def show_top_games(self) -> None:
        self._top_games = []
        row = self.table.current
        if row < len(self._ranked):
            question = partial(stats.top_games, like=self._ranked[row], limit=_TOP_GAMES)
            self._top_games = self._storage.ask(question, self._top_games)
        self._chart.show(partial(tables.draw_top_games, self._top_games))

    def on_row_list_chosen(self) -> None:
        self.show_top_games()
