import math
from statistics import fmean, stdev

import pytest

import ai
from ai.bandit.policies import (
    EPSILON_GREEDY,
    GREEDY,
    OPTIMISTIC,
    POLICY_NAMES,
    THOMPSON,
    UCB1,
    Policy,
    arm_index,
    pick_arm,
)
from ai.bandit.testbed import run_testbed
from tilegame.engine.rng import fold_in

ARMS = [0.2, 0.3, 0.4, 0.5]


def test_each_policy_has_its_formula():
    assert arm_index(Policy(GREEDY), 4, 1, math.log(10), 0) == 0.25
    assert arm_index(Policy(GREEDY, first_pulls=5), 4, 1, math.log(10), 0) == math.inf
    assert arm_index(Policy(OPTIMISTIC, optimism=6), 4, 1, math.log(10), 0) == 0.7
    assert arm_index(Policy(UCB1), 4, 1, 8, 0) == pytest.approx(0.25 + 2)
    assert arm_index(Policy(UCB1, ucb_constant=3), 4, 1, 16, 0) == 0.25 + 6


@pytest.mark.parametrize(("sigma", "mean", "spread"), [(0, 0.3, 0.1382), (2, 0.25, 0.7071)])
def test_thompson_draws_from_the_posterior(sigma, mean, spread):
    draws = [arm_index(Policy(THOMPSON, sigma=sigma), 8, 2, 0, fold_in(1, n)) for n in range(8_000)]
    assert (fmean(draws), stdev(draws)) == pytest.approx((mean, spread), rel=0.08)


def test_ties_and_exploration_are_random():
    def shares(policy, rewards):
        picks = [pick_arm(policy, [5] * 4, rewards, 3, fold_in(0, n)) for n in range(4_000)]
        return [picks.count(arm) / 4_000 for arm in range(4)]

    assert shares(Policy(GREEDY), [3, 1, 3, 3]) == pytest.approx([1 / 3, 0, 1 / 3, 1 / 3], abs=0.03)
    exploring = Policy(EPSILON_GREEDY, epsilon=0.4)
    assert shares(exploring, [1, 3, 1, 1]) == pytest.approx([0.1, 0.7, 0.1, 0.1], abs=0.03)


@pytest.mark.parametrize(
    ("kind", "regret", "rate"),
    [
        (GREEDY, 788, 0.5),
        (EPSILON_GREEDY, 180.8, 0.928),
        (OPTIMISTIC, 24.3, 0.996),
        (UCB1, 193.4, 0.949),
        (THOMPSON, 40, 0.995),
    ],
)
def test_the_testbed_agrees_with_an_independent_run(kind, regret, rate):
    outcome = run_testbed(Policy(kind), ARMS, 10_000, 500, seed=1)
    assert abs(outcome.regret[-1] - regret) < 4 * outcome.regret_error < 0.5 * regret
    assert outcome.best_arm_rate[-1] == pytest.approx(rate, abs=0.07)


def test_the_testbed_does_not_depend_on_threads():
    one, three = (run_testbed(Policy(UCB1), ARMS, 50, 1_000, 1, threads) for threads in (1, 3))
    assert one.regret.tolist() == three.regret.tolist()


def test_gaussian_arms_are_noisier():
    quiet, noisy = (run_testbed(Policy(THOMPSON), ARMS, 500, 200, 1, sigma=s) for s in (0.05, 1))
    assert 10 * quiet.regret[-1] < noisy.regret[-1]


@pytest.mark.parametrize("policy", POLICY_NAMES)
def test_one_pull_is_one_round_and_learning_carries_over(policy):
    result = ai.evaluate(ai.make_agent("bandit", policy=policy, arms="random,greedy"), 5)
    # A last round in which nothing fits needs no arm.
    assert 0 <= result.rounds - sum(result["pulls"].values()) < result.games


def test_the_agent_comes_close_to_its_best_arm():
    last = ai.evaluate("bandit", 200, seed=1, scores=True).scores[-50:]
    assert fmean(last) >= 0.6 * fmean(ai.evaluate("dqn", 200, seed=1, scores=True).scores)


def test_the_agent_learns_to_prefer_the_planner():
    agent = ai.make_agent("bandit", arms=("greedy", "heuristic", "planner"))
    greedy, heuristic, planner = ai.evaluate(agent, rounds=4_000, seed=1)["pulls"].values()
    assert greedy < heuristic < planner
