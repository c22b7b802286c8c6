"""Measures agents, as `tilegame eval` does."""

import os
from collections.abc import Iterable

from ai.agent import Agent
from ai.core.custom_agent import CustomAgent
from ai.evaluation.comparison import Comparison
from ai.evaluation.config import EvalConfig, Mode, checked_config, thread_count
from ai.evaluation.result import EvalResult
from ai.registry.agents import make_agent
from tilegame.engine.deal import Deal
from tilegame.io.paths import user_path


def _as_agent(agent: object, config: EvalConfig) -> Agent:
    if isinstance(agent, str):
        rounds = None if config.mode == "solo" else config.max_rounds
        return make_agent(agent, mode=config.mode, rounds=rounds)
    is_ours = isinstance(agent, Agent) and type(agent).__module__.startswith("ai.")
    return agent if isinstance(agent, Agent) and is_ours else CustomAgent(agent)


def compare(
    agents: Iterable[object],
    games: int | None = None,
    seed: int = 0,
    *,
    mode: Mode = "solo",
    deal: Deal = "classic",
    rounds: int | None = None,
    max_rounds: int | None = None,
    threads: int | None = None,
    record: str | os.PathLike[str] | None = None,
    scores: bool = False,
    heatmap: bool = False,
) -> list[EvalResult]:
    """Measure agents on the same hands: each alone, or against each other in matches or duels."""
    config = checked_config(mode, games, rounds, max_rounds, seed, deal, scores)
    listed = [agents] if isinstance(agents, str) or not isinstance(agents, Iterable) else agents
    players = [_as_agent(agent, config) for agent in listed]
    comparison = Comparison(players, config, None if record is None else user_path(record))
    comparison.run(thread_count(threads))
    for failure in comparison.failures:
        raise failure
    return comparison.results(scores, heatmap)


def evaluate(
    agent: object,
    games: int | None = None,
    seed: int = 0,
    *,
    deal: Deal = "classic",
    rounds: int | None = None,
    max_rounds: int | None = None,
    threads: int | None = None,
    record: str | os.PathLike[str] | None = None,
    scores: bool = False,
    heatmap: bool = False,
) -> EvalResult:
    """Measure one agent: a name, one from `make_agent`, or any object with `choose`."""
    return compare(
        [agent],
        games,
        seed,
        deal=deal,
        rounds=rounds,
        max_rounds=max_rounds,
        threads=threads,
        record=record,
        scores=scores,
        heatmap=heatmap,
    )[0]
