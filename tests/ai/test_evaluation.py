import json

import pytest

from ai.evaluation.intervals import mean_margin, poisson_interval
from ai.evaluation.runner import EvalConfig, Evaluation, evaluate
from ai.registry import build_agent
from tests import referee
from tilegame.records import record_text


def totals(evaluation):
    return vars(evaluation.stats) | {"placements": evaluation.stats.placements.tolist()}


@pytest.mark.parametrize("agent", ["random", "first-fit", "greedy", "heuristic", "dqn", "planner"])
@pytest.mark.parametrize(
    "trial", [EvalConfig("uniform", 7, 6, round_limit=60), EvalConfig(seed=7, rounds=300)]
)
def test_the_kernel_the_game_loop_and_the_referee_agree(agent, config):
    records = []
    by_steps = Evaluation(
        build_agent(agent),
        config,
        lambda _, game, rounds: records.append(record_text(game, rounds)),
    )
    by_steps.run()
    assert totals(by_steps) == totals(evaluate(build_agent(agent), config))
    replayed = [referee.replay(json.loads(record)) for record in records]
    assert sum(score for score, _, _ in replayed) == by_steps.stats.points
    assert sum(over for _, _, over in replayed) == by_steps.stats.lost


@pytest.mark.parametrize(
    ("agent", "trial"),
    [
        ("random", EvalConfig(games=5_001)),
        ("random", EvalConfig(rounds=45_001)),
        ("dqn", EvalConfig(games=30)),
        ("bandit", EvalConfig(games=10)),
    ],
)
def test_results_do_not_depend_on_threads(agent, config):
    one, three = (evaluate(build_agent(agent), config, threads) for threads in (1, 3))
    assert totals(one) == totals(three)
    assert one.done == (config.games or config.rounds)


def test_an_interrupt_keeps_what_was_played():
    evaluation = Evaluation(build_agent("heuristic"), EvalConfig(rounds=10**10))

    def interrupt():
        if evaluation.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evaluation.run(2, interrupt)
    assert 0 < evaluation.stats.rounds == evaluation.done < 10**10


@pytest.mark.parametrize(
    ("events", "interval"),
    [(0, (0, 3.689)), (1, (0.0253, 5.572)), (10, (4.795, 18.39)), (1000, (938.97, 1063.95))],
)
def test_poisson_intervals_match_the_tables(events, interval):
    assert poisson_interval(events) == pytest.approx(interval, rel=1e-3)


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (6, 2.571), (30, 2.045)])
def test_mean_margins_match_the_tables(count, t):
    # Half the values are 1 and half are -1.
    assert mean_margin(count, 0, count) == pytest.approx(t / (count - 1) ** 0.5, rel=2e-3)
