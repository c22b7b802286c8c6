"""95% confidence intervals."""

import math

_Z = 1.959964
_T_FOR_FEW = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}
_WIDEST = math.log(20)


def student_t(freedom: int) -> float:
    return _T_FOR_FEW.get(freedom, _Z + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3)


def mean_margin(count: int, total: int, total_of_squares: int) -> float:
    """Half the width of Student's interval for the mean of two or more values."""
    freedom = count - 1
    variance = (count * total_of_squares - total**2) / (count * freedom)
    return student_t(freedom) * math.sqrt(variance / count)


def mean_interval(count: int, total: int, total_of_squares: int) -> tuple[float, float]:
    """For the mean of two or more scores, which are positive and skewed to the right.

    This is Student's interval on a log scale. A few games seldom include one of the rare long
    ones, so the upper end is stretched by a term that vanishes as the games grow many or alike.
    The stretch was fitted by simulation, and a test checks the coverage.
    """
    mean = total / count
    if not mean:
        return 0.0, 0.0
    margin = mean_margin(count, total, total_of_squares) / mean
    stretch = 1 + 1.5 * margin / student_t(count - 1) + margin / 2
    return mean * math.exp(-margin), mean * math.exp(min(margin * stretch, _WIDEST))


def poisson_interval(events: int) -> tuple[float, float]:
    """Garwood's exact interval for the expected number of events, given the number seen."""
    if events > 200:  # Byar's approximation, good to five digits from here on
        return _byar(events, -_Z), _byar(events + 1, _Z)
    low = _rate_where(events - 1, 0.975) if events else 0.0
    return low, _rate_where(events, 0.025)


def _byar(events: int, z: float) -> float:
    return events * (1 - 1 / (9 * events) + z / (3 * math.sqrt(events))) ** 3


def _rate_where(events: int, chance: float) -> float:
    """The rate at which this many events or fewer have the given chance."""
    low = 0.0
    high = 2.0 * events + 10
    for _ in range(50):
        rate = (low + high) / 2
        terms = (
            math.exp(k * math.log(rate) - rate - math.lgamma(k + 1)) for k in range(events + 1)
        )
        if sum(terms) > chance:
            low = rate
        else:
            high = rate
    return low
