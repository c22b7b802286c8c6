"""How close the bandit agent comes to its best arm: `python -m benchmarks.bandit_agent`."""

from statistics import fmean

from ai.bandit.agent import BanditAgent
from ai.evaluation.runner import EvalConfig, Evaluation, mean_score
from ai.registry import DEFAULT_ARMS, build_agent

SEEDS = range(2027, 2032)


def last_fifty_of_200(seed: int) -> tuple[float, dict[str, int]]:
    agent, scores = build_agent("bandit"), []
    assert isinstance(agent, BanditAgent)
    config = EvalConfig(seed=seed, games=200)
    Evaluation(agent, config, lambda _, game, __: scores.append(game.position.score)).run()
    return fmean(scores[-50:]), {arm.name: arm.pulls for arm in agent.report().arms}


def main() -> None:
    means = {
        arm: mean_score(build_agent(arm), EvalConfig(seed=2027, games=2_000))
        for arm in DEFAULT_ARMS
    }
    best = max(means, key=means.__getitem__)
    print(f"best arm: {best}, {means[best]:,.0f}")
    for seed in SEEDS:
        mean, pulls = last_fifty_of_200(seed)
        share = pulls[best] / sum(pulls.values())
        print(f"seed {seed}: {mean:,.0f}, {mean / means[best]:.0%} of that; {share:.0%} of pulls")


if __name__ == "__main__":
    main()
