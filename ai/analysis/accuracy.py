"""Accuracy: one figure for how near a player's moves came to the best ones."""

import math

MOST_LOSS = {"risk": 2.0, "points": 0.5, "lead": 2.0}
"""No one move counts for more, so that a game is not judged by its last mistake alone.

In a match, how often a player slips tells the upper levels apart better than by how much.
"""
_STEEPNESS = {"risk": 3.5, "points": 5.0, "lead": 3.0}

TYPICAL: dict[str, dict[str, float]] = {
    "risk": {"random": 20},
    "points": {"random": 20},
    "lead": {"random": 20},
}
"""By what the game is judged by, each agent's mean accuracy: `python -m benchmarks.accuracy`."""


def accuracy_of(mean_loss: float, measure: str) -> float:
    """From 0 to 100."""
    return 100 * math.exp(-_STEEPNESS[measure] * mean_loss)


def played_like(accuracy: float, measure: str) -> str:
    typical = TYPICAL[measure]
    return min(typical, key=lambda agent: abs(typical[agent] - accuracy))
