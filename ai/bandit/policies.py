"""Four ways to choose an arm. The bandit agent and the testbed both run this code.

Every policy pulls the arm with the highest mean reward plus a bonus, and they differ in the bonus.
Rewards lie between 0 and 1.
"""

import math
from typing import Any, Literal, NamedTuple, get_args

from tilegame.engine.rng import fold_in, randint, uniform
from tilegame.jit.markers import jitable

PolicyName = Literal["greedy", "epsilon-greedy", "optimistic", "ucb1"]
POLICY_NAMES: tuple[PolicyName, ...] = get_args(PolicyName)
GREEDY, EPSILON_GREEDY, OPTIMISTIC, UCB1 = range(len(POLICY_NAMES))

ByArm = Any
"""A number for each arm: a list in Python, an array in a kernel."""


class Policy(NamedTuple):
    kind: int
    first_pulls: int = 1
    """n: how often `greedy` tries each arm before it settles."""
    epsilon: float = 0.1
    """The chance that `epsilon-greedy` pulls any arm at all."""
    optimism: float = 10.0
    """K: `optimistic` acts as if each arm had already paid in full this many times."""


@jitable
def mean_reward(pulls: float, rewards: float) -> float:
    return rewards / pulls if pulls else 0.0


@jitable
def arm_index(policy: Policy, pulls: float, rewards: float, log_all_pulls: float) -> float:
    """An arm's mean reward plus its bonus. Infinite for an arm that has to be tried."""
    if policy.kind == OPTIMISTIC:
        return (rewards + policy.optimism) / (pulls + policy.optimism)
    if pulls < (policy.first_pulls if policy.kind == GREEDY else 1):
        return math.inf
    if policy.kind == UCB1:
        return rewards / pulls + math.sqrt(2 * log_all_pulls / pulls)
    return rewards / pulls


@jitable
def pick_arm(policy: Policy, pulls: ByArm, rewards: ByArm, log_all_pulls: float, key: int) -> int:
    """The arm of most worth, with ties broken at random; or, with chance ε, any arm."""
    best, most, ties = 0, -math.inf, 0
    for arm in range(len(pulls)):
        index = arm_index(policy, pulls[arm], rewards[arm], log_all_pulls)
        if index == most:
            ties += 1
            if randint(fold_in(key, arm), ties) == 0:
                best = arm
        elif index > most:
            best, most, ties = arm, index, 1
    if policy.kind == EPSILON_GREEDY and most < math.inf and uniform(key) < policy.epsilon:
        return randint(fold_in(key, len(pulls)), len(pulls))
    return best
