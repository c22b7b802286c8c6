"""A player's Elo rating, which is updated game by game."""

import math
from collections.abc import Iterable
from typing import NamedTuple

FIRST_RATING = 800
"""A new player's, and level1's."""
LEVEL_NAMES = tuple(f"level{number}" for number in range(1, 9))
"""The opponents against which a game is rated."""
SCALE = 400
_FIRST_STEP = 200
_LAST_STEP = 32


class Standing(NamedTuple):
    wins: int = 0
    ties: int = 0
    losses: int = 0

    @staticmethod
    def of(scores: Iterable[tuple[int, int]]) -> "Standing":
        """From each game's own score and the opponent's."""
        leads = [own - other for own, other in scores]
        wins = sum(lead > 0 for lead in leads)
        ties = leads.count(0)
        return Standing(wins, ties, len(leads) - wins - ties)

    @property
    def reversed(self) -> "Standing":
        return Standing(self.losses, self.ties, self.wins)

    def plus(self, other: "Standing") -> "Standing":
        return Standing(*map(sum, zip(self, other, strict=True)))

    def __str__(self) -> str:
        return f"{self.wins} won, {self.ties} tied, {self.losses} lost"


def expected_score(rating: float, opponent: float) -> float:
    return 1 / (1 + math.pow(10, (opponent - rating) / SCALE))


def rating_after(rating: float, games_before: int, opponent: float, score: float) -> float:
    """`score` is 1, 0.5 or 0. The first games move a rating most, so it soon finds its level."""
    step = max(_LAST_STEP, _FIRST_STEP / (1 + games_before / 4))
    return rating + step * (score - expected_score(rating, opponent))
