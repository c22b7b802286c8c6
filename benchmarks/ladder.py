"""Match strength of the opponents: `python -m benchmarks.ladder`."""

from statistics import fmean, stdev

from ai.agent import Agent, play_game
from ai.registry import LADDER, AgentOptions, build_agent
from tilegame.engine.rng import game_seed
from tilegame.modes.match import DEFAULT_ROUNDS

MATCHES, SEED = 1_000, 2027


def match_score(agent: Agent, seed: int) -> int:
    score = 0
    for step in play_game(agent, "classic", seed):
        score = step.after.score
        if step.after.round > DEFAULT_ROUNDS:
            break
    return score


def main() -> None:
    options = AgentOptions(match_rounds=DEFAULT_ROUNDS)
    agents = {name: build_agent(name, options) for name in LADDER}
    agents["planner, playing to last"] = build_agent("planner")
    scores = {
        name: [match_score(agent, game_seed(SEED, match)) for match in range(MATCHES)]
        for name, agent in agents.items()
    }
    rivals = dict(zip(LADDER[1:], LADDER, strict=False)) | {"planner, playing to last": "planner"}
    for name, own in scores.items():
        line = f"{name:<26}{fmean(own):6.0f} ± {1.96 * stdev(own) / MATCHES**0.5:<3.0f}"
        if rival := rivals.get(name):
            pairs = list(zip(own, scores[rival], strict=True))
            won, lost = fmean(a > b for a, b in pairs), fmean(a < b for a, b in pairs)
            line += f"  against {rival}: wins {won:.1%}, loses {lost:.1%}"
        print(line)


if __name__ == "__main__":
    main()
