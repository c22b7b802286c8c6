"""Every way to train. To add one, write a `Trainer` and its settings, and list them in METHODS."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from ai.agent import Agent
from ai.dqn import migration
from ai.dqn.settings import DqvSettings, TextbookSettings
from ai.evaluation.config import EvalConfig
from ai.training.run_folder import FORMAT_1_DQN
from ai.training.settings import RunSettings
from tilegame.engine import duel
from tilegame.errors import OptionError, TilegameError, one_of
from tilegame.modes.match import DEFAULT_ROUNDS

if TYPE_CHECKING:
    from ai.core.weights import Arrays, Weights
    from ai.training.loop import Trainer

INSTALL_TORCH = (
    "training a DQN needs torch. In the clone, run `make train`; or in this environment, "
    "`pip install torch --index-url https://download.pytorch.org/whl/cpu`"
)


class Method(NamedTuple):
    agent: str
    """What it trains, as `train --agent` calls it."""
    settings: type[RunSettings]
    trainer: str
    """As `module:Class`, so that listing the methods loads neither torch nor Numba."""
    measure: str
    """What its validation score is."""
    validation: EvalConfig | None = None
    """How to measure a baseline as the validation does, if baselines compare with it."""
    test: EvalConfig | None = None
    """How to measure the model at the end, beside the baselines."""
    baselines: tuple[str, ...] = ("random", "first-fit", "greedy", "heuristic", "tidiness")
    player: str = ""
    """The agent that plays its models, if not `agent`."""
    use: str = "tilegame watch --agent {agent} --model {model}"
    """The command that shows a model at work."""
    agent_class: str = ""
    """As `module:Class`, if a model can play a solo game for the dashboard."""
    log_scale: bool = False

    def new_agent(self, model: "Weights") -> Agent:
        agent: Agent = resolve_name(self.agent_class)(model)
        return agent

    def new_trainer(self, settings: RunSettings, device: str) -> "Trainer":
        try:
            make: Callable[[RunSettings, str], Trainer] = resolve_name(self.trainer)
        except ModuleNotFoundError as error:
            if error.name != "torch":
                raise
            raise TilegameError(INSTALL_TORCH) from error
        return make(settings, device)


def _dqn(settings: type[RunSettings], trainer: str) -> Method:
    configs = EvalConfig(games=400), EvalConfig(games=500)
    method = Method("dqn", settings, f"ai.dqn.trainer:{trainer}", "Points a game", *configs)
    return method._replace(agent_class="ai.dqn.agent:DqnAgent", log_scale=True)


METHODS = {
    "dqv": _dqn(DqvSettings, "DqvTrainer"),
    "textbook": _dqn(TextbookSettings, "TextbookTrainer"),
    "planner": Method(
        "planner",
        RunSettings,
        "ai.planner.trainer:PlannerTrainer",
        f"Points in a {DEFAULT_ROUNDS}-round match",
        EvalConfig(games=400, max_rounds=DEFAULT_ROUNDS, mode="match"),
        EvalConfig(rounds=100_000),
        agent_class="ai.planner.agent:Planner",
    ),
    "duel": Method(
        "duel",
        RunSettings,
        "ai.duel.trainer:DuelTrainer",
        "Duels won of 100, against its own search without the evaluator",
        test=EvalConfig(games=40, max_rounds=duel.DEFAULT_ROUNDS, mode="duel"),
        baselines=("alpha-beta",),
        player="level8",
        use="tilegame duel --vs level8 --model {model}",
    ),
    "coach": Method(
        "coach",
        RunSettings,
        "ai.analysis.risk_trainer:RiskTrainer",
        "Percent chance given to what then happened",
        use="tilegame replay --review --model {model}",
    ),
}
AGENTS = tuple(dict.fromkeys(method.agent for method in METHODS.values()))


class Migration(NamedTuple):
    """How a run of a method that no longer exists goes on under another."""

    method: str
    settings: Callable[[dict[str, Any]], dict[str, Any]]
    checkpoint: "Callable[[Weights, Arrays], Weights]"
    note: str


MIGRATIONS = {
    FORMAT_1_DQN: Migration(
        "dqv", migration.migrate_settings, migration.migrate_checkpoint, migration.NOTE
    )
}


def method_name(agent: str | None, method: str | None) -> str:
    """The method asked for, or else the agent's first."""
    agent = agent and one_of("`agent`", agent, AGENTS)
    if method is None:
        return next(name for name, entry in METHODS.items() if agent in (None, entry.agent))
    method = one_of("`method`", method, tuple(METHODS))
    if agent not in (None, METHODS[method].agent):
        raise OptionError(f"`method` {method} is for `agent` {METHODS[method].agent}, not {agent}")
    return method
