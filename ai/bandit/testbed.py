"""The testbed: a policy against coin-flip arms, many times over."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ai.bandit.policies import Policy, pick_arm
from tilegame.engine.rng import fold_in, uniform
from tilegame.jit.compiler import kernel

Numbers = NDArray[np.float64]

_CURVE_POINTS = 1_000
_RUNS_A_BLOCK = 128


@dataclass(frozen=True)
class Outcome:
    """Means over all runs, at up to a thousand steps. The last of those is the final step."""

    steps: NDArray[np.int64]
    regret: Numbers
    best_arm_rate: Numbers
    regret_error: float
    best_arm_error: float
    """Standard errors at the final step."""


@kernel
def _play_block(
    policy: Policy,
    rates: Numbers,
    seeds: NDArray[np.int64],
    steps: NDArray[np.int64],
    pulls: Numbers,
    rewards: Numbers,
    curves: Numbers,
) -> None:
    """Runs advance side by side: they are independent, so the processor can overlap them."""
    best_rate, regret, point = max(rates), 0.0, 0
    for step in range(steps[-1]):
        log_all_pulls, best_picks = math.log(max(step, 1)), 0
        for run in range(len(seeds)):
            key = fold_in(seeds[run], 2 * step)
            arm = np.uint64(pick_arm(policy, pulls[run], rewards[run], log_all_pulls, key))
            pulls[run, arm] += 1
            rewards[run, arm] += uniform(fold_in(seeds[run], 2 * step + 1)) < rates[arm]
            regret += best_rate - rates[arm]
            best_picks += rates[arm] == best_rate
        if step + 1 == steps[point]:
            curves[0, point], curves[1, point] = regret, best_picks
            point += 1


def run_testbed(
    policy: Policy,
    arms: Sequence[float],
    steps: int,
    runs: int,
    seed: int,
    threads: int = 1,
    on_runs: Callable[[int], None] = lambda _: None,
) -> Outcome:
    rates = np.array(arms, np.float64)
    sampled = np.unique(np.linspace(0, steps, _CURVE_POINTS + 1).astype(np.int64).clip(1))

    def play(first: int) -> tuple[Numbers, Numbers]:
        seeds = np.array([fold_in(seed, run) for run in range(first, runs)[:_RUNS_A_BLOCK]])
        pulls, rewards = np.zeros((2, len(seeds), len(rates)))
        curves = np.zeros((2, len(sampled)))
        _play_block(policy, rates, seeds, sampled, pulls, rewards, curves)
        return curves, (pulls * (rates.max() - rates)).sum(axis=1)

    totals, squared_regret = np.zeros((2, len(sampled))), 0.0
    blocks = iter(range(0, runs, _RUNS_A_BLOCK))
    with ThreadPoolExecutor(threads) as pool:
        # A few blocks at a time, which keeps memory flat and lets Ctrl+C through.
        while some := list(islice(blocks, 4 * threads)):
            for curves, final_regrets in pool.map(play, some):
                totals += curves
                squared_regret += float(final_regrets @ final_regrets)
            on_runs(min(runs, some[-1] + _RUNS_A_BLOCK))
    regret, best_rate = totals / runs
    variances = squared_regret / runs - regret[-1] ** 2, best_rate[-1] * (1 - best_rate[-1])
    errors = (math.sqrt(max(0, variance) / max(1, runs - 1)) for variance in variances)
    return Outcome(sampled, regret, best_rate, *errors)
