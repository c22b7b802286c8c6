"""Running totals of an agent's games, and the estimates that they support."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ai.core.rollout import Games, Placements
from ai.evaluation.intervals import mean_interval, poisson_interval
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

    scores: dict[int, int] | None = None
    """By the game's number in the series, if they are being kept."""
    started: int = 0
    finished: int = 0
    rounds: int = 0
    moves: int = 0
    points: int = 0
    points_squared: int = 0
    best: int = 0
    placements: Placements = field(default_factory=no_placements)

    def add(self, games: Games, numbers: range, last_round: int | None = None) -> None:
        """A game that reaches `last_round` is finished, as a lost one is."""
        was_begun = games["rounds"] > 0
        begun = games[was_begun]
        scores = begun["score"].tolist()
        self.started += len(begun)
        is_finished = (begun["lost"] > 0) | (begun["rounds"] == last_round)
        self.finished += int(is_finished.sum())
        self.rounds += int(begun["rounds"].sum())
        self.moves += int(begun["moves"].sum())
        self.points += sum(scores)
        self.points_squared += sum(score * score for score in scores)
        self.best = max([self.best, *scores])
        if self.scores is not None:
            self.scores.update(zip(np.array(numbers)[was_begun].tolist(), scores, strict=True))

    def add_all(self, other: "EpisodeStats") -> None:
        """Another series, whose games are numbered on from these."""
        if self.scores is not None and other.scores is not None:
            first = max(self.scores, default=-1) + 1
            self.scores |= {first + number: score for number, score in other.scores.items()}
        self.started += other.started
        self.finished += other.finished
        self.rounds += other.rounds
        self.moves += other.moves
        self.points += other.points
        self.points_squared += other.points_squared
        self.best = max(self.best, other.best)
        self.placements += other.placements

    def per_game(self) -> Estimate:
        if not self.started:
            return Estimate(None, None, None)
        mean = self.points / self.started
        cut_short = self.finished < self.started
        if self.started == 1:
            return Estimate(mean, mean if cut_short else None, None, cut_short)
        low, high = mean_interval(self.started, self.points, self.points_squared)
        return Estimate(mean, low, None if cut_short else high, cut_short)

    def per_loss(self) -> Estimate:
        """Points for each lost game, taking losses as rare events that strike at random."""
        fewest, most = poisson_interval(self.finished)
        if not self.finished:
            return Estimate(None, self.points / most, None, lower_bound=True)
        return Estimate(self.points / self.finished, self.points / most, self.points / fewest)

    def coverage(self) -> list[list[float]]:
        """For each cell, its share of all the cells that pieces were put on."""
        covered = np.zeros(CELL_COUNT)
        for piece in PIECES:
            for row, col in piece.cells:
                covered += np.roll(self.placements[piece.id], row * SIZE + col)
        shares: list[list[float]] = (covered / max(covered.sum(), 1)).reshape(SIZE, SIZE).tolist()
        return shares
