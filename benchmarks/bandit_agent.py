"""How close the bandit agent comes to its best arm: `python -m benchmarks.bandit_agent`."""

from statistics import fmean

import ai

SEEDS = range(2027, 2032)


def main() -> None:
    network = ai.make_agent("dqn", "shipped")
    best = ai.evaluate(network, 2_000, SEEDS[0]).mean or 0
    print(f"the best arm, dqn: {best:,.0f}")
    for seed in SEEDS:
        result = ai.evaluate("bandit", 200, seed, scores=True)
        last = fmean((result.scores or [])[-50:])
        pulls = result["pulls"]
        share = pulls["dqn"] / sum(pulls.values())
        print(f"seed {seed}: {last:,.0f}, {last / best:.0%} of that; {share:.1%} of pulls")


if __name__ == "__main__":
    main()
