import math

import pytest

from ai.agent import play_game
from ai.bandit.policies import (
    EPSILON_GREEDY,
    GREEDY,
    OPTIMISTIC,
    POLICY_NAMES,
    UCB1,
    Policy,
    arm_index,
    pick_arm,
)
from ai.bandit.testbed import run_testbed
from ai.evaluation.runner import EvalConfig, Evaluation, mean_score
from ai.registry import DEFAULT_ARMS, AgentOptions, build_agent
from tilegame.engine.rng import fold_in

ARMS = [0.2, 0.3, 0.4, 0.5]


def test_each_policy_has_its_formula():
    assert arm_index(Policy(GREEDY), 4, 1, math.log(10)) == 0.25
    assert arm_index(Policy(GREEDY, first_pulls=5), 4, 1, math.log(10)) == math.inf
    assert arm_index(Policy(OPTIMISTIC, optimism=6), 4, 1, math.log(10)) == 0.7
    assert arm_index(Policy(UCB1), 4, 1, 8) == 0.25 + 2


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
    ],
)
def test_the_testbed_agrees_with_an_independent_run(kind, regret, rate):
    outcome = run_testbed(Policy(kind), ARMS, 10_000, 500, seed=1)
    assert abs(outcome.regret[-1] - regret) < 4 * outcome.regret_error < 0.5 * regret
    assert outcome.best_arm_rate[-1] == pytest.approx(rate, abs=0.07)


def test_the_testbed_does_not_depend_on_threads():
    one, three = (run_testbed(Policy(UCB1), ARMS, 50, 1_000, 1, threads) for threads in (1, 3))
    assert one.regret.tolist() == three.regret.tolist()


@pytest.mark.parametrize("policy", POLICY_NAMES)
def test_one_pull_is_one_round_and_learning_carries_over(policy):
    agent, rounds = build_agent("bandit", AgentOptions(policy=policy, arms=("random", "greedy"))), 0
    for seed in range(5):
        rounds += len({step.before.round for step in play_game(agent, "classic", seed)})
    assert sum(arm.pulls for arm in agent.report().arms) == rounds


def test_the_agent_comes_close_to_its_best_arm():
    scores = []
    config = EvalConfig(seed=1, games=200)
    Evaluation(
        build_agent("bandit"), config, lambda _, game, __: scores.append(game.position.score)
    ).run()
    best = max(mean_score(build_agent(arm), EvalConfig(seed=2, games=500)) for arm in DEFAULT_ARMS)
    assert sum(scores[-50:]) / 50 >= 0.75 * best


def test_the_agent_learns_to_prefer_the_planner():
    agent = build_agent("bandit", AgentOptions(arms=("greedy", "heuristic", "planner")))
    Evaluation(agent, EvalConfig(seed=1, rounds=4_000)).run()
    greedy, heuristic, planner = (arm.pulls for arm in agent.report().arms)
    assert greedy < heuristic < planner
