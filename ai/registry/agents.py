"""Every agent by name. To add one, write a function that builds it and list it in AGENTS.

Each builder imports what it needs, so that listing the agents does not load Numba.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ai.agent import Agent
from ai.bandit.custom_policy import CustomPolicy
from ai.bandit.policies import POLICY_NAMES, SETTING_OF, new_policy, refuse_unused
from ai.core.custom_agent import load_custom_agent
from ai.evaluation.config import Mode, checked_config
from ai.registry.levels import LEVELS
from ai.training.runs import SHIPPED, ModelChoice, chosen_model, current_dqn
from tilegame.errors import OptionError, TilegameError, check_range, excerpt, one_of

if TYPE_CHECKING:
    from ai.core.weights import Weights

DEFAULT_ARMS = ("random", "greedy", "heuristic", "dqn")
MAX_ARMS = 6


@dataclass(frozen=True)
class AgentOptions:
    model: str | os.PathLike[str] | None = None
    mode: Mode = "solo"
    rounds: int | None = None
    """The length of the match or duel to be played. None for a game that goes on until lost."""
    policy: str = "ucb1"
    arms: Sequence[str] = DEFAULT_ARMS
    first_pulls: int | None = None
    epsilon: float | None = None
    optimism: float | None = None
    ucb_constant: float | None = None


def _model(name: str, options: AgentOptions, usual: ModelChoice | None = None) -> ModelChoice:
    from ai.core.weights import shipped_model

    chosen = usual if options.model is None else chosen_model(options.model)
    return chosen or ModelChoice(shipped_model(name), "shipped model")


def _planner_model(options: AgentOptions) -> "tuple[Weights, str]":
    from ai.planner.ntuple import load_model

    path, source = _model("planner", options)
    return load_model(path), source


def _baseline(name: str, _: AgentOptions) -> Agent:
    from ai.baselines import Baseline

    return Baseline(name)


def _dqn(options: AgentOptions) -> Agent:
    from ai.dqn.agent import DqnAgent
    from ai.dqn.model import load_model

    path, source = _model("dqn", options, current_dqn() if options.model is None else None)
    return DqnAgent(load_model(path), source)


def _n_tuple(options: AgentOptions) -> Agent:
    from ai.planner.agent import NTupleAgent

    return NTupleAgent(*_planner_model(options))


def _planner(options: AgentOptions) -> Agent:
    from ai.planner.agent import MatchPlanner, Planner

    model, source = _planner_model(options)
    return MatchPlanner(model, options.rounds, source) if options.rounds else Planner(model, source)


def _alpha_beta(options: AgentOptions) -> Agent:
    from ai.duel.agent import PlainAlphaBeta

    return PlainAlphaBeta()


def _level(name: str, options: AgentOptions) -> Agent:
    path, source = _model("duel" if options.mode == "duel" else "planner", options)
    agent = LEVELS[name].new_agent(options.mode, options.rounds, path)
    agent.name, agent.source = name, "" if options.model is None else source
    return agent


def _bandit(options: AgentOptions) -> Agent:
    from ai.bandit.agent import BanditAgent

    check_range("the number of `arms`", len(options.arms), 1, MAX_ARMS)
    arms, has_dqn = [], False
    for arm in options.arms:
        name, _, model = arm.partition("=")
        if (name := agent_name(name)) == "bandit":
            raise TilegameError("the bandit cannot be one of its own arms")
        has_dqn |= name == "dqn" and not model
        usual = (options.model or SHIPPED) if name == "dqn" else None
        arms.append(build_agent(name, replace(options, model=model or usual)))
    if options.model and not has_dqn:
        raise OptionError("the bandit's `model` is for its dqn arm, and `arms` has none")
    settings = {name: getattr(options, name) for name in SETTING_OF.values()}
    if ":" in options.policy:
        refuse_unused(settings, [])
        return BanditAgent(arms, CustomPolicy(options.policy))
    policy = one_of("`policy`", options.policy, POLICY_NAMES)
    refuse_unused(settings, [policy])
    return BanditAgent(arms, new_policy(policy, **settings))


class Entry(NamedTuple):
    summary: str
    build: Callable[[AgentOptions], Agent]
    has_model: bool = False


AGENTS = {
    "random": Entry("any legal move", partial(_baseline, "random")),
    "first-fit": Entry("the first place that fits", partial(_baseline, "first-fit")),
    "greedy": Entry("the most points now", partial(_baseline, "greedy")),
    "tidiness": Entry("the best shaped reward", partial(_baseline, "tidiness")),
    "heuristic": Entry("keeps the board tidy", partial(_baseline, "heuristic")),
    "dqn": Entry("a neural network", _dqn, has_model=True),
    "bandit": Entry("learns which strategy to use", _bandit, has_model=True),
    "n-tuple": Entry("the safest single move", _n_tuple, has_model=True),
    "planner": Entry("searches the whole hand", _planner, has_model=True),
    "alpha-beta": Entry("a plain search of a duel's round", _alpha_beta),
    **{name: Entry(level.summary, partial(_level, name), True) for name, level in LEVELS.items()},
}


def agent_name(typed: str) -> str:
    """The name of a built-in agent in its usual spelling, or a `module:Class` as it is."""
    if ":" in str(typed):
        return typed.strip()
    name = str(typed).strip().lower().replace("_", "-")
    if name not in AGENTS:
        raise TilegameError(
            f"there is no agent called {excerpt(typed)}: choose from {', '.join(AGENTS)}, "
            "or name your own as module:Class"
        )
    return name


def build_agent(typed: str, options: AgentOptions | None = None) -> Agent:
    name, options = agent_name(typed), options or AgentOptions()
    if name not in AGENTS:
        return load_custom_agent(name, None if options.model is None else os.fspath(options.model))
    if options.model is not None and not AGENTS[name].has_model:
        raise OptionError(f"{name} takes no `model`")
    return AGENTS[name].build(options)


def make_agent(
    name: str,
    model: str | os.PathLike[str] | None = None,
    *,
    mode: Mode = "solo",
    rounds: int | None = None,
    policy: str = "ucb1",
    arms: Sequence[str] = DEFAULT_ARMS,
    first_pulls: int | None = None,
    epsilon: float | None = None,
    optimism: float | None = None,
    ucb_constant: float | None = None,
) -> Agent:
    """An agent by its name on the command line, for solo games, matches or duels."""
    config = checked_config(mode, rounds=rounds)
    arms = arms.split(",") if isinstance(arms, str) else arms
    settings = first_pulls, epsilon, optimism, ucb_constant
    return build_agent(
        name, AgentOptions(model, config.mode, config.max_rounds, policy, arms, *settings)
    )
