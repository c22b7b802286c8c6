from dataclasses import Field, asdict, field, fields, make_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from ai.registry.trainers import METHODS
from tilegame.cli.console import waiting
from tilegame.cli.options import listed
from tilegame.errors import OptionError, excerpt


def _option(name: str, uses: dict[str, Field[Any]]) -> Any:
    """A setting as an option. None stands for one that is not given."""
    first = next(iter(uses.values()))
    defaults = {method: str(each.default).strip("()").lower() for method, each in uses.items()}
    usual = " or ".join(dict.fromkeys(defaults.values()))
    choices = " or ".join(first.metadata["choices"])
    notes = first.metadata["help"], choices and f"Either {choices}."
    text = " ".join([*filter(None, notes), *[f"Default: {usual}."] * (first.default is not None)])
    group = "Any run" if len(uses) == len(METHODS) else f"--method {' or '.join(uses)}"
    kind = list[str] if name == "hidden" else str if choices else first.type
    parameter = Parameter(
        help=text, group=group, negative_bool="no-", consume_multiple=kind == list[str]
    )
    return Annotated[kind | None, parameter]  # type: ignore[operator]


def _settings_as_options() -> type:
    uses: dict[str, dict[str, Field[Any]]] = {}
    for method, entry in METHODS.items():
        for each in fields(entry.settings):
            if each.metadata["help"]:
                uses.setdefault(each.name, {})[method] = each
    options = [(name, _option(name, use), field(default=None)) for name, use in uses.items()]
    return make_dataclass("Settings", options, namespace={"__module__": __name__})


if TYPE_CHECKING:
    Settings = Any
else:
    Settings = _settings_as_options()


def train(
    *,
    method: str | None = None,
    agent: str | None = None,
    out: Path | None = None,
    resume: Path | None = None,
    seeds: int = 1,
    device: Literal["cpu", "cuda", "mps"] = "cpu",
    settings: Annotated[Settings | None, Parameter(name="*")] = None,
) -> None:
    """Train an agent, for five minutes by default. Ctrl+C saves the run.

    Parameters
    ----------
    method
        For the DQN: dqv, the default and the stronger, or textbook, as a course teaches it.
    agent
        dqn by default. Also planner, duel or coach, which take only the settings of any run.
    out
        A new folder for the run. Without one it goes in your data folder, and becomes the model
        that `--agent dqn` means.
    resume
        Go on with this run. With --out, train it further in a new folder.
    seeds
        Make this many runs, each with the next seed.
    device
        Where torch does the DQN's matrix products.
    """
    given = {k: v for k, v in asdict(settings).items() if v is not None} if settings else {}
    if "hidden" in given:
        given["hidden"] = [_size(size) for typed in given["hidden"] for size in listed(typed)]
    with waiting("Getting ready"):
        from ai.api.training import plan_runs
        from tilegame.cli.reports.training import run_all

        builders = plan_runs(method, agent, out, resume, device, seeds, given)
    run_all(builders)


def _size(typed: str) -> int:
    if not (typed.isdecimal() and len(typed) < 20):
        raise OptionError(f"`hidden` must be whole numbers, as in 128 128, not {excerpt(typed)}")
    return int(typed)
