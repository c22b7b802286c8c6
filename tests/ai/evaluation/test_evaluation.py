import json
from statistics import fmean

import pytest

import ai
from ai.evaluation.config import EvalConfig
from ai.evaluation.intervals import mean_interval, mean_margin, poisson_interval
from ai.evaluation.race import DuelRace, Race
from ai.evaluation.runner import Evaluation, play_games
from ai.registry.agents import build_agent
from tests import referee


def totals(stats):
    return vars(stats) | {"placements": stats.placements.tolist()}


@pytest.mark.parametrize("name", ["random", "greedy", "dqn", "planner", "bandit"])
@pytest.mark.parametrize(
    "config", [EvalConfig("uniform", 7, 6, max_rounds=60), EvalConfig(seed=7, rounds=300)]
)
def test_the_kernel_the_game_loop_and_the_referee_agree(name, config):
    def run(in_bulk):
        agent = build_agent(name)
        records = {}
        agent.in_bulk = in_bulk
        evaluation = Evaluation(agent, config, records.__setitem__)
        evaluation.run()
        return evaluation.stats, records

    (by_steps, records), (in_bulk, bulk_records) = run(False), run(True)
    assert totals(by_steps) == totals(in_bulk) and records == bulk_records
    replayed = [referee.replay(json.loads(record)) for record in records.values()]
    assert sum(score for score, _, _ in replayed) == by_steps.points
    assert sum(over for _, _, over in replayed) == by_steps.finished


@pytest.mark.parametrize(
    ("agent", "config"),
    [
        ("random", EvalConfig(games=5_001)),
        ("random", EvalConfig(rounds=45_001)),
        ("dqn", EvalConfig(games=10)),
        ("bandit", EvalConfig(games=10)),
    ],
)
def test_results_do_not_depend_on_threads(agent, config):
    one, three = (play_games(build_agent(agent), config, threads) for threads in (1, 3))
    assert totals(one) == totals(three)


def test_an_interrupt_keeps_what_was_played():
    evaluation = Evaluation(build_agent("heuristic"), EvalConfig(rounds=10**10))

    def interrupt(done):
        if done:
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


@pytest.fixture(scope="module")
def scores():
    return ai.evaluate("heuristic", 18_000, seed=4, scores=True).scores


@pytest.mark.parametrize("games", [3, 10, 30])
def test_the_interval_of_a_few_games_covers_the_true_mean(games, scores):
    truth = fmean(scores)
    samples = [scores[n : n + games] for n in range(0, len(scores), games)]
    intervals = [mean_interval(games, sum(s), sum(x * x for x in s)) for s in samples]
    assert 0.93 < fmean(low <= truth <= high for low, high in intervals) < 0.98


def test_skipping_games_in_a_race_does_not_bias_the_mean():
    race = Race([build_agent("greedy"), build_agent("heuristic")], "classic", 1)
    for _ in range(8):
        while not race.snapshot()[0].position.over:
            race.advance()
        race.next_game()
    means = [result.mean for result in ai.compare(["greedy", "heuristic"], 8, seed=1)]
    assert [snapshot.mean for snapshot in race.snapshot()] == means


def test_a_game_that_cannot_be_played_out_makes_the_mean_a_lower_bound():
    race = Race([build_agent("planner")], "classic", 1)
    race.advance()
    race.next_game()
    assert race.snapshot()[0].cut_short == 1


def test_watched_duels_are_those_of_eval():
    race = DuelRace([build_agent("greedy"), build_agent("first-fit")], "classic", 1, 10)
    for _ in range(6):
        race.next_game()
    result = ai.compare(["greedy", "first-fit"], 6, seed=1, mode="duel")[0]
    assert race.snapshot().standing == (result["wins"], result["ties"], result["losses"])
