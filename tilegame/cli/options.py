"""Options and checks that several commands share."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Annotated

from cyclopts import Parameter

from ai.agent import Agent
from ai.bandit.policies import POLICY_NAMES
from ai.evaluation.config import Mode
from ai.registry.agents import AGENTS, DEFAULT_ARMS, AgentOptions, agent_name, build_agent
from ai.registry.levels import LEVELS
from tilegame.engine.rng import MAX_SEED
from tilegame.errors import OptionError, check_range

AGENT_LIST = f"{', '.join(name for name in AGENTS if name not in LEVELS)}, level1 to level8"

AgentNames = Annotated[
    list[str], Parameter(help=f"One of {AGENT_LIST}, or your own as module:Class. Repeat for more.")
]
Models = Annotated[
    list[str] | None,
    Parameter(
        help="A run, a model file or 'shipped'. Repeat it for several agents. By default dqn is "
        "the run that `tilegame runs` marks."
    ),
]
Json = Annotated[bool, Parameter(name="--json", help="Print JSON, and nothing else.")]
Threads = Annotated[
    int | None, Parameter(help="One a core by default. Results do not depend on it.")
]


@Parameter(name="*", group="The bandit agent")
@dataclass(frozen=True)
class BanditOptions:
    policy: Annotated[
        str | None, Parameter(help=f"{', '.join(POLICY_NAMES)} or module:Class; ucb1 by default.")
    ] = None
    arms: Annotated[
        str | None,
        Parameter(help=f"Agents; {','.join(DEFAULT_ARMS)} by default. dqn=RUN is your own model."),
    ] = None
    first_pulls: Annotated[int | None, Parameter(help="As in `tilegame bandit`.")] = None
    epsilon: Annotated[float | None, Parameter(help="As in `tilegame bandit`.")] = None
    optimism: Annotated[float | None, Parameter(help="As in `tilegame bandit`.")] = None
    ucb_constant: Annotated[float | None, Parameter(help="As in `tilegame bandit`.")] = None


def check_seed(seed: int | None) -> None:
    check_range("`seed`", seed, 0, MAX_SEED)


def listed(text: str) -> list[str]:
    """The items of a list typed with commas, semicolons or spaces."""
    return text.replace(",", " ").replace(";", " ").split()


def build_agents(
    typed: Sequence[str],
    models: Sequence[str] | None,
    bandit: BanditOptions | None,
    mode: Mode = "solo",
    rounds: int | None = None,
) -> list[Agent]:
    names = [agent_name(name) for name in typed]
    settings = {k: v for k, v in asdict(bandit or BanditOptions()).items() if v is not None}
    if settings and "bandit" not in names:
        raise OptionError(f"`{next(iter(settings))}` is for `agent` bandit")
    if "arms" in settings:
        settings["arms"] = listed(settings["arms"])
    given = _models_for(names, models or [])
    return [
        build_agent(name, AgentOptions(given.get(number), mode, rounds, **settings))
        for number, name in enumerate(names)
    ]


def _models_for(names: Sequence[str], models: Sequence[str]) -> dict[int, str]:
    """Models go in order to the agents that need them most: first dqn and planner."""
    takers = [n for n, name in enumerate(names) if name in ("dqn", "planner")]
    others = [n for n, name in enumerate(names) if n not in takers and name not in AGENTS]
    others += [n for n, name in enumerate(names) if n not in takers and _takes_model(name)]
    takers = sorted(takers + others[: max(0, len(models) - len(takers))])
    if len(models) > len(takers):
        raise OptionError("each `model` needs an `agent` that takes one, such as dqn or planner")
    return dict(zip(takers, models, strict=False))


def _takes_model(name: str) -> bool:
    return name in AGENTS and AGENTS[name].has_model
