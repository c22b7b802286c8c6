"""Running totals of an agent's games, and the estimates that they support."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ai.core.compiled_agent import Games, Placements
from ai.evaluation.intervals import mean_margin, poisson_interval
from tilegame.engine.bitboard import CELL_COUNT, SIZE
from tilegame.engine.pieces import PIECE_IDS, PIECES


class Estimate(NamedTuple):
    """A mean score and its 95% interval. None stands for what the games cannot tell."""

    mean: float | None
    low: float | None
    high: float | None
    lower_bound: bool = False
    """Some games were still going, so the true mean is higher."""


def no_placements() -> Placements:
    return np.zeros((PIECE_IDS, CELL_COUNT), np.int64)


@dataclass
class EpisodeStats:
    """Whole numbers only, so the order in which threads add their games changes nothing."""

    started: int = 0
    lost: int = 0
    rounds: int = 0
    moves: int = 0
    points: int = 0
    points_squared: int = 0
    best: int = 0
    placements: Placements = field(default_factory=no_placements)

    def add(self, games: Games) -> None:
        begun = games[games["rounds"] > 0]
        scores = begun["score"].tolist()
        self.started += len(begun)
        self.lost += int(begun["lost"].sum())
        self.rounds += int(begun["rounds"].sum())
        self.moves += int(begun["moves"].sum())
        self.points += sum(scores)
        self.points_squared += sum(score * score for score in scores)
        self.best = max([self.best, *scores])

    def per_game(self) -> Estimate:
        if not self.started:
            return Estimate(None, None, None)
        mean, cut_short = self.points / self.started, self.lost < self.started
        if self.started == 1:
            return Estimate(mean, mean if cut_short else None, None, cut_short)
        margin = mean_margin(self.started, self.points, self.points_squared)
        return Estimate(
            mean, max(0, mean - margin), None if cut_short else mean + margin, cut_short
        )

    def per_loss(self) -> Estimate:
        """Points for each lost game, taking losses as rare events that strike at random."""
        fewest, most = poisson_interval(self.lost)
        if not self.lost:
            return Estimate(None, self.points / most, None, lower_bound=True)
        return Estimate(self.points / self.lost, self.points / most, self.points / fewest)

    def coverage(self) -> list[list[float]]:
        """For each cell, its share of all the cells that pieces were put on."""
        covered = np.zeros(CELL_COUNT)
        for piece in PIECES:
            for row, col in piece.cells:
                covered += np.roll(self.placements[piece.id], row * SIZE + col)
        shares: list[list[float]] = (covered / max(covered.sum(), 1)).reshape(SIZE, SIZE).tolist()
        return shares
