"""A match: two boards, the same hands, and the higher score wins."""

from dataclasses import dataclass
from typing import Literal

from tilegame.engine.game import Game

DEFAULT_ROUNDS = 30
Result = Literal["win", "loss", "tie"]


@dataclass(frozen=True)
class Match:
    player: Game
    rival: Game

    @property
    def rounds(self) -> int | None:
        """None for an endless match, which goes on until one side is stuck and behind."""
        return self.player.dealer.last_round

    @staticmethod
    def done(side: Game) -> bool:
        return not side.position.hand or side.position.over

    @property
    def rival_may_move(self) -> bool:
        """The rival answers move for move, so it never begins a round before the player has."""
        if self.result or self.done(self.rival):
            return False
        return len(self.rival.actions) < len(self.player.actions) or self.done(self.player)

    @property
    def result(self) -> Result | None:
        """For the player. None while the match goes on."""
        lead = self.player.position.score - self.rival.position.score
        player_done, rival_done = self.done(self.player), self.done(self.rival)
        stuck_and_behind = (player_done and lead < 0) or (rival_done and lead > 0)
        if (player_done and rival_done) or (self.rounds is None and stuck_and_behind):
            return "win" if lead > 0 else "loss" if lead < 0 else "tie"
        return None
