"""A duel: one board, both hands, and a log of who did what."""

from itertools import takewhile

from textual.app import ComposeResult
from textual.geometry import Offset, Size

from ai.agent import Agent, play_duel
from tilegame.engine.position import Move, Position
from tilegame.modes.duel import DuelSession
from tilegame.render.board import BoardPicture
from tilegame.render.duel import YOU, draw_news, draw_side, duel_picture, stage
from tilegame.render.hand import slot_size
from tilegame.render.lines import Line, Lines, styled, wrapped
from tilegame.storage.stats import has_played
from tilegame.tui.context import Context
from tilegame.tui.screens.placing import PLACING_HELP
from tilegame.tui.screens.versus import RATING_HELP, VersusScreen

_THINK_SECONDS, _SHOW_SECONDS = 0.35, 0.65
_RULES = """\
You take turns on one board, with the same pieces, and start every other round. A line scores for \
whoever completes it. If nothing fits, you pass. Most points wins."""


class DuelScreen(VersusScreen):
    ABOUT = f"""{_RULES} A round ends when neither can move, and pieces \
left over are lost. The second player's tiles have a ○. {RATING_HELP}\n{PLACING_HELP}"""
    session: DuelSession

    def __init__(self, context: Context, session: DuelSession) -> None:
        super().__init__(context, session)
        self.other_hand = self.canvas(lambda _: self._paint_side(1), "other-hand")
        self.names = ("Player 1", "Player 2") if session.two_people else (YOU, session.against.name)
        self._coming: Move | None = None
        """The opponent's move, on show before it lands."""
        self._is_first_duel = False

    @property
    def _mover(self) -> int:
        return self.session.current_player or 0

    @property
    def position(self) -> Position:
        return self.session.position(self._mover)

    @property
    def may_place(self) -> bool:
        return super().may_place or (self.session.two_people and not self.session.outcome)

    @property
    def wants_advice(self) -> bool:
        return False

    def on_mount(self) -> None:
        self.look_up(lambda games: has_played(games, "duel"), self._greet)

    def _greet(self, played_before: bool) -> None:
        self._is_first_duel = not played_before

    def side_parts(self) -> ComposeResult:
        yield from (self.other_hand, self.canvas(self._paint_status, "status"), self.hand)

    def fit(self, room: Size) -> None:
        super().fit(room)
        for hand in (self.hand, self.other_hand):
            hand.resize(None, slot_size(self.hand_scale)[1] + 1)

    def stage(self) -> str:
        return stage(self.session.game.state, self.session.rounds or 0)

    def heading(self) -> tuple[str, Line]:
        own, other = self.session.scores
        return super().heading()[0], [
            styled(f"{self.names[0]}: {own:,} · {self.names[1]}: {other:,}", bold=True)
        ]

    def leads(self) -> list[int]:
        return self.session.game.leads()

    def outcome_line(self) -> str:
        own, other = self.session.scores
        if self.session.two_people and own != other:
            return f"{self.names[other > own]} wins, {max(own, other):,} to {min(own, other):,}."
        return super().outcome_line()

    def summary(self) -> list[str]:
        return [
            "Player 1: " * self.session.two_people + super().summary()[0],
            *super().summary()[1:],
        ]

    def picture(self) -> BoardPicture:
        turns = self.session.game.turns
        latest = list(takewhile(lambda turn: turn.player == turns[-1].player, reversed(turns)))
        return duel_picture(self.session.game.state, latest, self.style, self._mover)

    def flash_colour(self) -> str:
        return self.style.player_colour(self.session.game.turns[-1].player)

    def lay_over(self, picture: BoardPicture) -> None:
        if self._coming:
            picture.ghost(self._coming, "●")
        super().lay_over(picture)

    def paint_hand(self, _: Size) -> Lines:
        return self._paint_side(0)

    def _paint_side(self, player: int) -> Lines:
        move = (self._coming or self.cursor.move) if player == self._mover else None
        labels = self.pick_labels if self.may_place and player == self._mover else ["", "", ""]
        state, name = self.session.game.state, self.names[player]
        return draw_side(
            state, player, name, self.style, self.hand_scale, move and move.slot, labels
        )

    def _paint_status(self, size: Size) -> Lines:
        (width, height), style, turns = size, self.style, self.session.game.turns
        if self._is_first_duel and len(turns) < 2 and not self.message:
            return wrapped(_RULES, width, style.accent)
        notice = self.outcome_line() if self.session.outcome else self.failure or self.message
        lines = wrapped(notice, width, style.warning, bold=True)
        return [*draw_news(turns, self.names, width, height - len(lines), style), *lines]

    def slot_at(self, pointer: Offset) -> int | None:
        hand = self.other_hand if self.session.two_people and self._mover else self.hand
        point = hand.local(pointer)
        return None if point is None else point.x // slot_size(self.hand_scale)[0]

    def place(self, move: Move) -> None:
        self.show_clear(self.session.play(move))
        self.message, self._coming = "", None
        self.position_changed()
        self.take_next_piece()
        self.let_opponent_move()

    def next_move(self, agent: Agent) -> Move:
        duel = self.session.game
        return next(play_duel([None, agent], duel.dealer, duel.state)).move

    def opponent_chose(self, move: Move) -> None:
        def show() -> None:
            self._coming = move
            self.redraw()
            self.after_pause(_SHOW_SECONDS, land)

        def land() -> None:
            self.place(move)
            self.opponent_done()

        self.after_pause(_THINK_SECONDS, show)
