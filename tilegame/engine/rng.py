"""Seeds, and the hash that turns them into random numbers.

All arithmetic is cut to 63 bits, so Python's integers and a kernel's give the same result.
"""

import secrets

from tilegame.errors import check_whole
from tilegame.jit.markers import jitable, wrapping_product

MAX_SEED = (1 << 63) - 1

# Separate streams, so that no training game is ever an evaluation game.
_SERIES, _AGENT, TRAINING, VALIDATION, FINAL_TEST, DAILY, REDRAW, PUZZLE, PILOT = range(-1, -10, -1)


@jitable
def _scramble(bits: int) -> int:
    bits = wrapping_product(bits ^ (bits >> 30), 0x3F58476D1CE4E5B9)
    bits = wrapping_product(bits ^ (bits >> 27), 0x14D049BB133111EB)
    return bits ^ (bits >> 31)


@jitable
def fold_in(seed: int, index: int) -> int:
    """The index-th 63-bit random number of a seed. Negative indexes name the streams above."""
    stream = _scramble(seed ^ 0x2545F4914F6CDD1D)
    return _scramble(stream ^ wrapping_product(index, 0x1E3779B97F4A7C15))


@jitable
def randint(key: int, limit: int) -> int:
    """A random number as one of 0 to limit - 1, for limits far under 2**31."""
    return ((key >> 31) * limit) >> 32


@jitable
def uniform(key: int) -> float:
    """A random number as a float from 0 up to, but never, 1."""
    return (key >> 10) * 2.0**-53


@jitable
def game_seed(series: int, game: int) -> int:
    """The seed of one game in a series. The first game has the series' own seed."""
    return fold_in(fold_in(series, _SERIES), game) if game else series


@jitable
def agent_seed(seed: int) -> int:
    """The seed of an agent's own randomness in a game. Unlike one draw, it cannot be run back."""
    stream = fold_in(seed, _AGENT)
    return stream ^ fold_in(stream, 0)


def fresh_seed() -> int:
    """An unpredictable seed that is short enough to type."""
    return secrets.randbelow(10**12)


def check_seed(seed: int | None) -> None:
    check_whole("`seed`", seed, 0, MAX_SEED)
