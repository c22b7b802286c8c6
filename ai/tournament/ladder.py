"""Finds where an agent stands among the levels, with a few games against some of them."""

from dataclasses import replace

from ai.agent import Agent
from ai.evaluation.config import EvalConfig
from ai.evaluation.duels import DuelSeries, Side, standing_of
from ai.evaluation.runner import Evaluation
from ai.levels import RATINGS, new_level
from ai.tournament.ratings import fit_ratings
from tilegame.engine.rng import PILOT, fold_in
from tilegame.modes.rating import Standing

_FIRST_LEVEL = "level3"
_PILOT_GAMES = 12
_PILOT_STEPS = 4
_QUICK_LEVELS = "level3", "level5", "level6"
"""They move at once, and span what a network reaches."""


def side_of(evaluation: Evaluation) -> Side:
    return Side(evaluation.stats, evaluation.seconds, evaluation.forfeits)


def _meet(agent: Agent, name: str, config: EvalConfig, threads: int) -> Standing:
    level = new_level(name, config.mode, config.max_rounds)
    if config.mode == "duel":
        series = DuelSeries([agent, level], config)
        series.run(threads)
        return series.standing(0)
    own, other = (Evaluation(each, replace(config, keep_scores=True)) for each in (agent, level))
    own.run(threads)
    other.run(threads)
    return standing_of(side_of(own), side_of(other))


def _rating(standings: dict[str, Standing], mode: str) -> int:
    table = {}
    for level, standing in standings.items():
        table["agent", level] = standing
        table[level, "agent"] = standing.reversed
    return fit_ratings(table, RATINGS[mode])["agent"].value


def _nearest_first(rating: int, mode: str) -> list[str]:
    return sorted(RATINGS[mode], key=lambda level: abs(RATINGS[mode][level] - rating))


def levels_near(agent: Agent, config: EvalConfig, threads: int) -> list[str]:
    """The two nearest, by pilot games on other hands, which count for nothing else."""
    games = min(_PILOT_GAMES, max(2, config.games or 0))
    standings: dict[str, Standing] = {}
    nearest = [_FIRST_LEVEL]
    for step in range(_PILOT_STEPS):
        level = nearest[0]
        pilot = replace(config, games=games, seed=fold_in(fold_in(config.seed, PILOT), step))
        standing = _meet(agent, level, pilot, threads)
        standings[level] = standing.plus(standings.get(level, Standing()))
        nearest = _nearest_first(_rating(standings, config.mode), config.mode)
    if agent.level_in == config.mode:
        nearest.remove(agent.name)
    return sorted(nearest[:2])


def quick_rating(agent: Agent, config: EvalConfig) -> int:
    """A rough one, for a learning curve."""
    standings = {level: _meet(agent, level, config, threads=1) for level in _QUICK_LEVELS}
    return _rating(standings, config.mode)
