"""The settings that every kind of training has, and how any setting is declared and checked."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any, Self

from tilegame.engine.deal import DEALS, Deal
from tilegame.engine.rng import MAX_SEED
from tilegame.errors import OptionError, check_range, check_whole, excerpt, one_of

DEFAULT_MINUTES = 5
_MOST_LAYERS = 16
_WANTED = {str: "text", bool: "true or false", tuple[int, ...]: "a list of sizes"}


def setting(
    default: Any,
    meaning: str,
    limits: tuple[float, float] = (-math.inf, math.inf),
    choices: tuple[str, ...] = (),
) -> Any:
    """A field of a settings class. One with a meaning is also an option of `tilegame train`."""
    return field(default=default, metadata={"help": meaning, "limits": limits, "choices": choices})


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    minutes: float | None = setting(
        None, "How long to train: five minutes unless this or --steps is given.", (0.001, 10**6)
    )
    steps: int | None = setting(
        None, "How many updates to make. With a seed, such a run repeats exactly.", (1, 10**12)
    )
    seed: int | None = setting(
        None, "Fixes all of the run's randomness. By default a new one is drawn.", (0, MAX_SEED)
    )
    deal: Deal = setting("classic", "The deal to train on.", choices=DEALS)

    def __post_init__(self) -> None:
        for each in fields(self):
            value = getattr(self, each.name)
            if value is not None or each.default is not None:
                checked = _checked(f"`{each.name}`", value, each.type, each.metadata)
                object.__setattr__(self, each.name, checked)
        if self.minutes is not None and self.steps is not None:
            raise OptionError("give `minutes` or `steps`, not both")

    @classmethod
    def from_dict(cls, values: Mapping[str, Any], method: str) -> Self:
        for name in sorted(values.keys() - {each.name for each in fields(cls)}):
            raise OptionError(f"`{name}` is not a setting of the {method} method")
        return cls(**values)

    @property
    def seconds(self) -> float:
        return 60 * (self.minutes or DEFAULT_MINUTES)


def _checked(name: str, value: Any, kind: Any, rules: Mapping[str, Any]) -> Any:
    """The value in its field's own type."""
    if rules["choices"]:
        return one_of(name, value, rules["choices"])
    if kind == tuple[int, ...] and isinstance(value, list | tuple):
        check_range(f"the number of sizes in {name}", len(value), 1, _MOST_LAYERS)
        return tuple(_checked(name, size, int, rules) for size in value)
    if kind in (int, int | None) and value is not None:
        check_whole(name, value, *rules["limits"])
        return int(value)
    if kind in (float, float | None) and isinstance(value, Real):
        check_range(name, float(value), *rules["limits"])
        return float(value)
    if type(value) is not kind:
        raise OptionError(f"{name} must be {_WANTED.get(kind, 'a number')}, not {excerpt(value)}")
    return value
