"""The settings that every kind of training has, and how any setting is declared and checked."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import Field, dataclass, field, fields
from numbers import Real
from typing import Any, ClassVar, Self, get_args

from ai.core.user_code import code_name
from tilegame.engine.deal import DEALS, Deal
from tilegame.engine.rng import MAX_SEED
from tilegame.errors import OptionError, TilegameError, check_range, check_whole, excerpt, one_of

DEFAULT_MINUTES = 5
_MOST_LAYERS = 16
_WANTED = {str: "text", bool: "true or false", tuple: "a list of sizes"}
_NO_LIMITS = -math.inf, math.inf


def setting(
    default: Any,
    meaning: str,
    limits: tuple[float, float] = _NO_LIMITS,
    choices: tuple[str, ...] = (),
) -> Any:
    """A field of a settings class. One with a meaning is also an option of `tilegame train`."""
    return field(default=default, metadata={"help": meaning, "limits": limits, "choices": choices})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """To add settings of your own, subclass this as a frozen dataclass."""

    MAY_NAME_CODE: ClassVar[tuple[str, ...]] = ()
    """The settings that can be a user's function, which no file may make us import."""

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
            is_left_out = value is None and each.default is None
            is_code = callable(value) and each.name in self.MAY_NAME_CODE
            if not (is_left_out or is_code):
                is_option = "help" in each.metadata
                name = f"`{each.name}`" if is_option else f"the setting {each.name}"
                checked = _checked(name, value, kind_of(each), each.metadata)
                object.__setattr__(self, each.name, checked)
        if self.minutes is not None and self.steps is not None:
            raise OptionError("give `minutes` or `steps`, not both")

    @classmethod
    def from_dict(cls, values: Mapping[str, Any], method: str) -> Self:
        unknown = sorted(values.keys() - {each.name for each in fields(cls)})
        if unknown:
            raise OptionError(f"`{unknown[0]}` is not a setting of the {method} method")
        return cls(**values)

    def as_dict(self) -> dict[str, Any]:
        """As JSON can hold them: a function stands as its name."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: code_name(v) if callable(v) else v for name, v in values.items()}

    def naming_code(self) -> list[str]:
        values = self.as_dict()
        return [name for name in self.MAY_NAME_CODE if ":" in values[name]]

    def without_code(self) -> dict[str, Any]:
        return {name: v for name, v in self.as_dict().items() if name not in self.naming_code()}

    @property
    def seconds(self) -> float:
        return 60 * (self.minutes or DEFAULT_MINUTES)


def kind_of(each: "Field[Any]") -> Any:
    """A setting's type. One that is not written out is that of its default."""
    if each.type in (int | None, float | None):
        return get_args(each.type)[0]
    if each.type in (int, float):
        return each.type
    if isinstance(each.default, tuple):
        return tuple
    if type(each.default) in (bool, int, float, str):
        return type(each.default)
    raise TilegameError(
        f"the setting {each.name} needs a default that is a number, text, true or false, or a "
        "tuple of sizes"
    )


def _checked(name: str, value: Any, kind: Any, rules: Mapping[str, Any]) -> Any:
    """The value in its field's own type."""
    limits = rules.get("limits", _NO_LIMITS)
    if rules.get("choices"):
        return one_of(name, value, rules["choices"])
    if kind is tuple and isinstance(value, list | tuple):
        check_range(f"the number of sizes in {name}", len(value), 1, _MOST_LAYERS)
        return tuple(_checked(name, size, int, rules) for size in value)
    if kind is int and value is not None:
        check_whole(name, value, *limits)
        return int(value)
    if kind is float and isinstance(value, Real):
        check_range(name, float(value), *limits)
        return float(value)
    if type(value) is not kind:
        raise OptionError(f"{name} must be {_WANTED.get(kind, 'a number')}, not {excerpt(value)}")
    return value


def parse_settings(settings: type[Settings], typed: Mapping[str, str]) -> dict[str, Any]:
    """Text as values. What cannot be read stays as it is, for the settings' own checks to name."""
    kinds = {each.name: kind_of(each) for each in fields(settings)}
    values: dict[str, Any] = dict(typed)
    for name, text in typed.items():
        kind = kinds.get(name)
        with suppress(ValueError, KeyError):
            if kind is bool:
                values[name] = {"true": True, "false": False}[text.lower()]
            elif kind is tuple:
                values[name] = [int(size) for size in text.replace(",", " ").split()]
            elif kind in (int, float):
                values[name] = kind(text)
    return values
