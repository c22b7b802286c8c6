"""The testbed: a policy against Bernoulli or Gaussian arms, many times over."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ai.bandit.custom_policy import CustomPolicy
from ai.bandit.policies import Policy, pick_arm
from ai.bandit.sampling import normal_pair
from tilegame.engine.rng import fold_in, uniform
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable

Numbers = NDArray[np.float64]

_CURVE_POINTS = 1_000
_RUNS_A_BLOCK = 128


@dataclass(frozen=True)
class Outcome:
    """Means over all runs, at up to a thousand steps. The last of those is the final step."""

    steps: NDArray[np.int64]
    regret: Numbers
    best_arm_rate: Numbers
    regret_error: float | None
    best_arm_error: float | None
    """Standard errors at the final step. One run cannot tell them."""


@jitable
def _payout(mean: float, sigma: float, key: int) -> float:
    if sigma:
        return mean + sigma * normal_pair(key)[0]
    return 1.0 if uniform(key) < mean else 0.0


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
    best_rate = max(rates)
    regret = 0.0
    point = 0
    for step in range(steps[-1]):
        log_all_pulls = math.log(max(step, 1))
        best_picks = 0
        for run in range(len(seeds)):
            key = fold_in(seeds[run], 2 * step)
            arm = np.uint64(pick_arm(policy, pulls[run], rewards[run], log_all_pulls, key))
            luck = fold_in(seeds[run], 2 * step + 1)
            pulls[run, arm] += 1
            rewards[run, arm] += _payout(rates[arm], policy.sigma, luck)
            regret += best_rate - rates[arm]
            best_picks += rates[arm] == best_rate  # an `if` would be mispredicted
        if step + 1 == steps[point]:
            curves[0, point] = regret
            curves[1, point] = best_picks
            point += 1


def _play_custom(
    policy: CustomPolicy,
    rates: list[float],
    sigma: float,
    seed: int,
    steps: NDArray[np.int64],
    curves: Numbers,
) -> list[int]:
    """One run in plain Python, with the luck that a built-in policy gets. Returns the pulls."""
    pulls = [0] * len(rates)
    rewards = [0.0] * len(rates)
    picks = []
    policy.begin(fold_in(seed, -1))
    for step in range(steps[-1]):
        arm = policy.choose(pulls, rewards)
        reward = _payout(rates[arm], sigma, fold_in(seed, 2 * step + 1))
        policy.observe(arm, reward)
        pulls[arm] += 1
        rewards[arm] += reward
        picks.append(rates[arm])
    regrets = max(rates) - np.array(picks)
    curves[0] += regrets.cumsum()[steps - 1]
    curves[1] += regrets[steps - 1] == 0
    return pulls


def run_testbed(
    policy: Policy | CustomPolicy,
    arms: Sequence[float],
    steps: int,
    runs: int,
    seed: int,
    threads: int = 1,
    on_runs: Callable[[int], None] = lambda _: None,
    sigma: float = 0.0,
) -> Outcome:
    """Arms pay 1 or 0, or with a `sigma` their mean plus Gaussian noise."""
    block = 1 if isinstance(policy, CustomPolicy) else _RUNS_A_BLOCK
    rates = np.array(arms, np.float64)
    high_reward = float(max(arms) + 2 * sigma) if sigma else 1.0
    sampled = np.unique(np.linspace(0, steps, _CURVE_POINTS + 1).astype(np.int64).clip(1))

    def play(first: int) -> tuple[Numbers, Numbers]:
        seeds = np.array([fold_in(seed, run) for run in range(first, runs)[:block]])
        pulls, rewards = np.zeros((2, len(seeds), len(rates)))
        curves = np.zeros((2, len(sampled)))
        if isinstance(policy, CustomPolicy):
            pulls[0] = _play_custom(policy, list(arms), sigma, int(seeds[0]), sampled, curves)
        else:
            rule = policy._replace(sigma=float(sigma), high_reward=high_reward)
            _play_block(rule, rates, seeds, sampled, pulls, rewards, curves)
        return curves, (pulls * (rates.max() - rates)).sum(axis=1)

    totals = np.zeros((2, len(sampled)))
    squared_regret = 0.0
    blocks = iter(range(0, runs, block))
    with ThreadPoolExecutor(threads) as pool:
        # A few blocks at a time, which keeps memory flat and lets Ctrl+C through.
        while some := list(islice(blocks, 4 * threads)):
            if isinstance(policy, CustomPolicy):
                results: Iterator[tuple[Numbers, Numbers]] = map(play, some)
            else:
                results = pool.map(play, some)
            for curves, final_regrets in results:
                totals += curves
                squared_regret += float(final_regrets @ final_regrets)
            on_runs(min(runs, some[-1] + block))
    regret, best_rate = totals / runs
    if runs == 1:
        return Outcome(sampled, regret, best_rate, None, None)
    regret_error = _standard_error(squared_regret / runs - regret[-1] ** 2, runs)
    best_arm_error = _standard_error(best_rate[-1] * (1 - best_rate[-1]), runs)
    return Outcome(sampled, regret, best_rate, regret_error, best_arm_error)


def _standard_error(variance: float, runs: int) -> float:
    return math.sqrt(max(0, variance) / (runs - 1))
