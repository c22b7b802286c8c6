"""Every agent by name. To add one, write a function that builds it and list it in AGENTS.

Each builder imports what it needs, so that listing the agents does not load Numba.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ai.agent import Agent
from ai.bandit.policies import PolicyName
from ai.core.custom_agent import load_custom_agent
from tilegame.errors import TilegameError, excerpt

DEFAULT_ARMS = ("random", "greedy", "heuristic", "dqn")


class ModelChoice(NamedTuple):
    path: Path
    source: str
    """How to tell the user which model it is."""


@dataclass(frozen=True)
class AgentOptions:
    model: ModelChoice | None = None
    """None for the shipped model."""
    policy: PolicyName = "ucb1"
    arms: tuple[str, ...] = DEFAULT_ARMS
    match_rounds: int | None = None
    """The length of the match to be played, where points count for more than a long life."""


def _model(name: str, options: AgentOptions) -> ModelChoice:
    from ai.core.weights import shipped_model

    return options.model or ModelChoice(shipped_model(name), "shipped model")


def _baseline(name: str, policy: str) -> Callable[[AgentOptions], Agent]:
    def build(_: AgentOptions) -> Agent:
        from ai import baselines
        from ai.core.compiled_agent import CompiledAgent

        return CompiledAgent(name, getattr(baselines, policy))

    return build


def _dqn(options: AgentOptions) -> Agent:
    from ai.dqn.agent import DqnAgent, load_model

    path, source = _model("dqn", options)
    return DqnAgent(load_model(path), source)


def _planner(options: AgentOptions) -> Agent:
    from ai.planner.agent import MatchPlanner, Planner
    from ai.planner.ntuple import load_model

    path, source = _model("planner", options)
    if options.match_rounds:
        return MatchPlanner(load_model(path), options.match_rounds, source)
    return Planner(load_model(path), source)


def _bandit(options: AgentOptions) -> Agent:
    from ai.bandit.agent import BanditAgent

    if "bandit" in map(agent_name, options.arms):
        raise TilegameError("the bandit cannot be one of its own arms")
    return BanditAgent([build_agent(arm) for arm in options.arms], options.policy)


class Entry(NamedTuple):
    summary: str
    build: Callable[[AgentOptions], Agent]
    has_model: bool = False


AGENTS = {
    "random": Entry("any legal move", _baseline("random", "random_move")),
    "first-fit": Entry("the first place that fits", _baseline("first-fit", "first_fit")),
    "greedy": Entry("the most points now", _baseline("greedy", "most_points")),
    "heuristic": Entry("keeps the board tidy", _baseline("heuristic", "tidiest")),
    "dqn": Entry("a neural network", _dqn, has_model=True),
    "bandit": Entry("learns which strategy to use", _bandit),
    "planner": Entry("searches the whole hand", _planner, has_model=True),
}
BASELINES = ("random", "first-fit", "greedy", "heuristic")
LADDER = ("random", "first-fit", "greedy", "dqn", "heuristic", "planner")
"""Opponents, weakest first, as `benchmarks/ladder.py` measures them."""


def agent_name(typed: str) -> str:
    """The name of a built-in agent in its usual spelling, or a `module:Class` as it is."""
    if ":" in typed:
        return typed.strip()
    name = typed.strip().lower().replace("_", "-")
    if name not in AGENTS:
        raise TilegameError(
            f"there is no agent called {excerpt(typed)}: choose from {', '.join(AGENTS)}, "
            "or name your own as module:Class"
        )
    return name


def build_agent(typed: str, options: AgentOptions | None = None) -> Agent:
    name = agent_name(typed)
    if name in AGENTS:
        return AGENTS[name].build(options or AgentOptions())
    return load_custom_agent(name)
