"""Normal and beta variates from a key, for kernels, which cannot hold a NumPy generator."""

import math

from tilegame.engine.rng import fold_in, uniform
from tilegame.jit.markers import jitable

_HALF = 31


@jitable
def normal_pair(key: int) -> tuple[float, float]:
    """Two independent standard normal variates, by Marsaglia's polar method."""
    while True:
        key = fold_in(key, -1)
        x = ((key >> _HALF) & ((1 << _HALF) - 1)) * 2.0 ** (1 - _HALF) - 1
        y = (key & ((1 << _HALF) - 1)) * 2.0 ** (1 - _HALF) - 1
        square = x * x + y * y
        if 0 < square < 1:
            scale = math.sqrt(-2 * math.log(square) / square)
            return x * scale, y * scale


@jitable
def _gamma(shape: float, normal: float, key: int) -> float:
    """For a shape of at least 1, by Marsaglia and Tsang's method. `normal` is its first try."""
    mode = shape - 1 / 3
    while True:
        key = fold_in(key, -2)
        root = 1 + normal / math.sqrt(9 * mode)
        chance = 1 - uniform(key)
        square = normal * normal
        cube = root * root * root
        if root > 0 and (
            chance < 1 - 0.0331 * square * square
            or math.log(chance) < square / 2 + mode * (1 - cube + math.log(cube))
        ):
            return mode * cube
        normal = normal_pair(key)[0]


@jitable
def beta(a: float, b: float, key: int) -> float:
    first, second = normal_pair(key)
    successes = _gamma(a, first, key)
    return successes / (successes + _gamma(b, second, key ^ 1))
