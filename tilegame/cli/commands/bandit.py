import math
from functools import partial
from pathlib import Path

from ai.bandit.policies import POLICY_NAMES, Policy, PolicyName
from tilegame.cli.console import print_json, progress_bar
from tilegame.cli.options import Json, Threads, check_seed, listed, thread_count
from tilegame.errors import TilegameError, check_range, excerpt

MAX_ARMS, MAX_STEPS, MAX_RUNS = 100, 1_000_000, 1_000_000


def bandit(
    *,
    arms: str = "0.2,0.3,0.4,0.5",
    steps: int = 10_000,
    runs: int = 10_000,
    policy: list[PolicyName] | None = None,
    first_pulls: int = 1,
    epsilon: float = 0.1,
    optimism: float = 10,
    seed: int = 0,
    threads: Threads = None,
    csv: Path | None = None,
    image: Path | None = None,
    as_json: Json = False,
) -> None:
    """Compare four bandit policies on arms that pay 1 or 0.

    Parameters
    ----------
    arms
        Each arm's chance of paying.
    steps
        Pulls in one run.
    runs
        Runs to average over.
    policy
        Run only this policy. Repeat for more.
    first_pulls
        n: how often greedy tries each arm before it settles.
    epsilon
        How often epsilon-greedy pulls any arm at all.
    optimism
        K: optimistic acts as if each arm had already paid this many times.
    seed
        Fixes all randomness.
    csv
        Write the curves to this file.
    image
        Draw the curves to this .png, .svg or .pdf file.
    """
    rates = _rates(arms)
    check_range("--steps", steps, 1, MAX_STEPS)
    check_range("--runs", runs, 1, MAX_RUNS)
    check_range("--first-pulls", first_pulls, 1, MAX_STEPS)
    check_range("--epsilon", epsilon, 0, 1)
    check_range("--optimism", optimism, 0.001, MAX_STEPS)
    check_seed(seed)
    workers = thread_count(threads)

    from ai.bandit.testbed import run_testbed
    from tilegame.cli.reports import bandit as bandit_report
    from tilegame.cli.reports.plots import image_format

    if image:
        image_format(image)
    names, outcomes = list(dict.fromkeys(policy or POLICY_NAMES)), {}
    for name in names:
        rule = Policy(POLICY_NAMES.index(name), first_pulls, float(epsilon), float(optimism))
        with progress_bar(runs, "runs") as report:
            outcomes[name] = run_testbed(
                rule, rates, steps, runs, seed, workers, partial(report, name)
            )
    if as_json:
        print_json(bandit_report.as_list(outcomes))
    else:
        title = f"Arms {', '.join(f'{rate:g}' for rate in rates)}; {steps:,} steps; {runs:,} runs"
        bandit_report.print_report(title, outcomes)
    if csv:
        bandit_report.save_csv(csv, outcomes)
    if image:
        bandit_report.save_image(image, outcomes)


def _rates(arms: str) -> list[float]:
    rates = []
    for typed in listed(arms):
        try:
            rate = float(typed)
        except ValueError:
            rate = math.nan
        if not 0 <= rate <= 1:
            raise TilegameError(
                f"each of --arms must be a chance from 0 to 1, not {excerpt(typed)}"
            )
        rates.append(rate)
    check_range("the number of --arms", len(rates), 2, MAX_ARMS)
    return rates
