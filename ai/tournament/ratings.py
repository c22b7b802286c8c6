"""Fits ratings to results, by the Bradley-Terry model that Elo's rule approximates."""

import math
from collections.abc import Hashable, Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from tilegame.modes.rating import SCALE, Standing

Player = TypeVar("Player", bound=Hashable)

_POINTS_A_LOGIT = SCALE / math.log(10)
_Z = 1.96
_NEWTON_STEPS = 60


class Rating(NamedTuple):
    value: int
    margin: int
    """Half the width of its 95% interval."""

    @property
    def interval(self) -> list[int]:
        return [self.value - self.margin, self.value + self.margin]


def fit_ratings(
    table: Mapping[tuple[Player, Player], Standing], known: Mapping[Player, float]
) -> dict[Player, Rating]:
    """For each player whom the games link to one of a known rating. `table` has both sides' views.

    Each pairing gets one extra tie, which keeps a player who won or lost every game finite.
    """
    played = [pair for pair, standing in table.items() if sum(standing)]
    linked = dict.fromkeys(known)
    for _ in played:  # no chain of opponents is longer
        linked |= dict.fromkeys(one for one, other in played if other in linked)
    index = {player: number for number, player in enumerate(linked)}
    free = slice(len(known), None)
    if len(linked) == len(known):
        return {}

    points = np.zeros((len(index), len(index)))
    for one, other in played:
        if one in index:
            standing = table[one, other]
            points[index[one], index[other]] = standing.wins + (standing.ties + 1) / 2
    games = points + points.T

    first_guess = np.mean([*known.values()])
    logits = np.array([known.get(player, first_guess) for player in index]) / _POINTS_A_LOGIT
    for _ in range(_NEWTON_STEPS):
        expected = 1 / (1 + np.exp(logits[None, :] - logits[:, None]))
        variances = games * expected * (1 - expected)
        information = (np.diag(variances.sum(axis=1)) - variances)[free, free]
        surprise = (points - games * expected).sum(axis=1)[free]
        step = np.linalg.solve(information, surprise)
        logits[free] += step / max(1, np.abs(step).max())

    errors = np.sqrt(np.diag(np.linalg.inv(information)))
    return {
        player: Rating(round(logit * _POINTS_A_LOGIT), round(_Z * error * _POINTS_A_LOGIT))
        for player, logit, error in zip(list(index)[free], logits[free], errors, strict=True)
    }
