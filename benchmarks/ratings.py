"""The ratings in `ai/levels.py`: `python -m benchmarks.ratings duel|match levels|others`."""

import sys

import ai
from ai.evaluation.config import Mode
from ai.levels import LEVELS, OTHER_RATINGS
from ai.tournament.ratings import fit_ratings
from tilegame.modes.rating import FIRST_RATING, Standing

GAMES = 1_000
SEED = 2027


def rate_levels(mode: Mode) -> None:
    """`eval` takes the levels' ratings as known, so here they are fitted with only level1 fixed."""
    groups = [list(LEVELS)]
    if mode == "duel":  # level8 is slow, so it meets only its neighbour
        groups = [list(LEVELS)[:-1], list(LEVELS)[-2:]]
    table = {}
    for names in groups:
        for result in ai.compare(names, GAMES, SEED, mode=mode):
            for other, record in result["against"].items():
                standing = Standing(record["wins"], record["ties"], record["losses"])
                table[result.agent, other] = standing
    for name, rating in fit_ratings(table, {"level1": FIRST_RATING}).items():
        print(f"{name}: {rating.value:,} ± {rating.margin}")


def rate_others(mode: Mode) -> None:
    for name in OTHER_RATINGS[mode]:
        agent = ai.make_agent(name, "shipped" if name == "dqn" else None, mode=mode)
        result = ai.evaluate(agent, GAMES, SEED, mode=mode)
        print(f"{name}: {result['rating']:,}, {result['rating_ci95']}", flush=True)


if __name__ == "__main__":
    chosen: Mode = "duel" if sys.argv[1] == "duel" else "match"
    if sys.argv[2] == "levels":
        rate_levels(chosen)
    else:
        rate_others(chosen)
