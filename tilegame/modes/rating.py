"""Elo ratings: fitted to a round robin for agents, and updated game by game for a player."""

import math
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple, TypeVar

Player = TypeVar("Player", bound=Hashable)

FIRST_RATING = 800
"""A new player's, and that of the first agent in a round robin."""
_SCALE = 400
_FIRST_STEP, _LAST_STEP = 200, 32


class Standing(NamedTuple):
    wins: int = 0
    ties: int = 0
    losses: int = 0

    @staticmethod
    def of(scores: Iterable[tuple[int, int]]) -> "Standing":
        """From each game's own score and the opponent's."""
        signs = [(own > other) - (own < other) for own, other in scores]
        return Standing(signs.count(1), signs.count(0), signs.count(-1))

    def __str__(self) -> str:
        return f"{self.wins} won, {self.ties} tied, {self.losses} lost"


def expected_score(rating: float, opponent: float) -> float:
    return 1 / (1 + math.pow(10, (opponent - rating) / _SCALE))


def rating_after(rating: float, games_before: int, opponent: float, score: float) -> float:
    """`score` is 1, 0.5 or 0. The first games move a rating most, so it soon finds its level."""
    step = max(_LAST_STEP, _FIRST_STEP / (1 + games_before / 4))
    return rating + step * (score - expected_score(rating, opponent))


def fit_ratings(table: Mapping[tuple[Player, Player], Standing]) -> dict[Player, float]:
    """The Bradley-Terry fit to each player's standing against each other, by Zermelo's iteration.

    Each pairing gets one extra tie, which keeps a player who won or lost every game finite.
    """
    strength = {player: 1.0 for player, _ in table}
    for _ in range(2_000):
        for player in strength:
            own = [(other, s) for (one, other), s in table.items() if one == player]
            won = sum(s.wins + (s.ties + 1) / 2 for _, s in own)
            pairs = ((sum(s) + 1) / (strength[player] + strength[other]) for other, s in own)
            strength[player] = won / sum(pairs)
    first = next(iter(strength.values()), 1.0)
    return {p: FIRST_RATING + _SCALE * math.log10(s / first) for p, s in strength.items()}
