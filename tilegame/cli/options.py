"""Options and checks that several commands share."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from ai.bandit.policies import PolicyName
from ai.registry import AGENTS, DEFAULT_ARMS, AgentOptions, ModelChoice, agent_name, build_agent
from tilegame.engine.rng import MAX_SEED
from tilegame.errors import TilegameError, check_range
from tilegame.storage.models import chosen_model, usual_model

if TYPE_CHECKING:
    from ai.agent import Agent

MAX_THREADS = 256
MAX_ARMS = 6

AgentNames = Annotated[
    list[str],
    Parameter(help=f"One of {', '.join(AGENTS)}, or your own as module:Class. Repeat for more."),
]
Models = Annotated[
    list[str] | None,
    Parameter(
        help="A run folder, a model file or 'shipped', for dqn or planner. Repeat it for several "
        "such agents. By default dqn is your latest finished run, if there is one."
    ),
]
BanditPolicy = Annotated[PolicyName | None, Parameter(help="The bandit's policy; ucb1 by default.")]
BanditArms = Annotated[
    str | None, Parameter(help=f"The bandit's arms; {','.join(DEFAULT_ARMS)} by default.")
]
Json = Annotated[bool, Parameter(name="--json", help="Print JSON, and nothing else.")]
Threads = Annotated[
    int | None, Parameter(help="One a core by default. Results do not depend on it.")
]


def check_seed(seed: int | None) -> None:
    check_range("--seed", seed, 0, MAX_SEED)


def thread_count(threads: int | None) -> int:
    check_range("--threads", threads, 1, MAX_THREADS)
    return threads or os.cpu_count() or 1


def listed(text: str) -> list[str]:
    """The items of a list typed with commas, semicolons or spaces."""
    return text.replace(",", " ").replace(";", " ").split()


def build_agents(
    typed: Sequence[str], models: Sequence[str] | None, policy: PolicyName | None, arms: str | None
) -> "list[Agent]":
    names = [agent_name(name) for name in typed]
    if (policy or arms is not None) and "bandit" not in names:
        raise TilegameError("--policy and --arms are for --agent bandit")
    arm_names = DEFAULT_ARMS if arms is None else tuple(listed(arms))
    check_range("the number of --arms", len(arm_names), 1, MAX_ARMS)
    return [
        build_agent(name, AgentOptions(model, policy or "ucb1", arm_names))
        for name, model in zip(names, _models_for(names, models or []), strict=True)
    ]


def _models_for(names: Sequence[str], models: Sequence[str]) -> list[ModelChoice | None]:
    """Models go, in order, to the agents that take one. The rest get their usual one."""
    takers = [n for n, name in enumerate(names) if name in AGENTS and AGENTS[name].has_model]
    if len(models) > len(takers):
        raise TilegameError("each --model needs an --agent dqn or --agent planner to go with it")
    given = dict(zip(takers, models, strict=False))
    return [
        chosen_model(given[number]) if number in given else usual_model(name)
        for number, name in enumerate(names)
    ]
