"""Finds a learner's state among its attributes, and puts it back. It needs no torch.

State is a flat dictionary such as {"network.0.weight": tensor, "buffer.added": array}.
"""

import copy
import random
from collections.abc import Collection, Mapping
from dataclasses import is_dataclass
from enum import Enum
from inspect import isclass, ismodule, isroutine
from pathlib import PurePath
from typing import Any

import numpy as np

from ai.core.weights import Arrays
from tilegame.errors import TilegameError

State = dict[str, Any]
"""Arrays, tensors, numbers and text, by name."""

_NUMBERS = bool, int, float, np.generic


def _is_number(value: object) -> bool:
    return isinstance(value, _NUMBERS)


def is_scalar(value: object) -> bool:
    return _is_number(value) or type(value) is str


def is_optimiser(value: object) -> bool:
    return hasattr(value, "param_groups")


def _is_tensor(value: object) -> bool:
    return hasattr(value, "requires_grad") and hasattr(value, "detach")


def _is_array(value: object) -> bool:
    return isinstance(value, np.ndarray) or _is_tensor(value)


def _never_changes(value: Any) -> bool:
    if isinstance(value, None | str | bytes | range | frozenset | Enum | PurePath | np.dtype):
        return True
    if isclass(value) or ismodule(value) or isroutine(value):
        return True
    if is_dataclass(value):
        return bool(value.__dataclass_params__.frozen)  # type: ignore[union-attr]
    return type(value).__module__ == "torch" and type(value).__name__ in ("device", "dtype")


def attributes(owner: object) -> dict[Any, Any]:
    """All but those that it lists as `unsaved`."""
    unsaved = getattr(owner, "unsaved", ())
    return {name: value for name, value in vars(owner).items() if name not in unsaved}


def _parts(value: Any, name: str) -> dict[Any, Any]:
    if is_optimiser(value):
        rates = [group["lr"] for group in value.param_groups]
        return {"lr": rates, **value.state_dict()["state"]}
    if hasattr(value, "state_dict"):
        return dict(value.state_dict())
    if isinstance(value, dict):
        return value
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    if hasattr(value, "__dict__") and not isinstance(value, random.Random):
        return attributes(value)
    raise _cannot_save(name, f"a {type(value).__name__}")


def _cannot_save(name: str, what: str) -> TilegameError:
    return TilegameError(
        f"self.{name} is {what}, which a checkpoint cannot hold. Keep it in arrays or tensors, "
        "take random numbers from the seed that `update` gets, or list it in the class's `unsaved`"
    )


def flatten(parts: Mapping[Any, Any], prefix: str = "", seen: Collection[int] = ()) -> State:
    """Nothing is copied. `seen` has the owners, to which a part may refer back."""
    state = {}
    for key, value in parts.items():
        name = f"{prefix}{key}"
        if is_scalar(value) or _is_array(value):
            state[name] = value
        elif isinstance(value, list | dict) and not value:
            raise _cannot_save(name, f"a {type(value).__name__} that will grow")
        elif not (_never_changes(value) or id(value) in seen):
            state |= flatten(_parts(value, name), f"{name}.", {*seen, id(value)})
    return state


def check_restored(stored: State, restored: State) -> None:
    wanted, _ = to_arrays(stored)
    found, _ = to_arrays(restored)
    for name, array in wanted.items():
        if name not in found:
            raise TilegameError(f"{name!r} in the checkpoint is no part of this learner")
        if not np.array_equal(array, found[name], equal_nan=True):
            raise TilegameError(f"{name!r} is not as the checkpoint has it")


def restore_attributes(owner: object, state: State, seen: Collection[int] = ()) -> None:
    """What the state has no entry for stays as it is."""
    found = attributes(owner)
    first_set_later = {name: None for name in state if "." not in name and name not in found}
    filled = set()
    for name, value in (found | first_set_later).items():
        if id(value) in filled and _has_parted(value, state.get(name)):
            restored = _filled(copy.deepcopy(value), state[name])
        else:
            restored = _restored(value, name, state, {*seen, id(owner)})
        filled.add(id(value))
        if restored is not value:
            setattr(owner, name, restored)


def _has_parted(shared: Any, stored: Any) -> bool:
    """Two names may start on one array, and one of them be given another later."""
    if not (_is_array(shared) and _is_array(stored)):
        return False
    return bool(shared.dtype != stored.dtype or shared.tolist() != stored.tolist())


def _within(state: State, name: str) -> State:
    prefix = f"{name}."
    return {key.removeprefix(prefix): part for key, part in state.items() if key.startswith(prefix)}


def _restored(value: Any, name: str, state: State, seen: set[int]) -> Any:
    if name in state:
        return _filled(value, state[name])
    inner = _within(state, name)
    if not inner or value is None or id(value) in seen:
        return value
    if is_optimiser(value):
        _restore_optimiser(value, inner)
        return value
    if not (hasattr(value, "state_dict") or isinstance(value, dict | list | tuple)):
        restore_attributes(value, inner, seen)
        return value

    parts = {
        key: _restored(part, str(key), inner, seen) for key, part in _parts(value, name).items()
    }
    if hasattr(value, "state_dict"):
        value.load_state_dict(parts)
    elif isinstance(value, dict):
        value.update(parts)
    elif isinstance(value, list):
        value[:] = parts.values()
    else:
        return getattr(value, "_make", tuple)(parts.values())
    return value


def _filled(value: Any, stored: Any) -> Any:
    """Arrays are filled in place, since others may refer to them, unless that would round."""
    if not (_is_array(value) and _is_array(stored)) or value.dtype != stored.dtype:
        return stored
    if _is_tensor(value):
        value.detach().copy_(stored)
    else:
        value[...] = stored
    return value


def _restore_optimiser(optimiser: Any, state: State) -> None:
    """torch makes an optimiser's averages at its first step, so there may be none to fill."""
    averages: dict[int, State] = {}
    for key, value in state.items():
        owner, _, part = key.partition(".")
        if owner == "lr":
            optimiser.param_groups[int(part)]["lr"] = value
        else:
            averages.setdefault(int(owner), {})[part] = value
    optimiser.load_state_dict(optimiser.state_dict() | {"state": averages})


def to_arrays(state: State) -> tuple[Arrays, dict[str, str]]:
    """The state as a file holds it, and what each entry was, if not an array."""
    arrays = {}
    kinds = {}
    for name, value in state.items():
        if _is_tensor(value):
            kinds[name] = "tensor"
            value = value.detach().cpu().numpy()
        elif type(value) is str:
            kinds[name] = "text"
            value = np.frombuffer(value.encode(), np.uint8)
        elif _is_number(value):
            kinds[name] = "scalar" if isinstance(value, np.generic) else "number"
        arrays[name] = np.asarray(value)
        if arrays[name].dtype.kind not in "biuf":
            raise _cannot_save(name, f"an array of {arrays[name].dtype}")
    return arrays, kinds


def from_arrays(arrays: Arrays, kinds: Mapping[str, str]) -> State:
    state: State = {}
    for name, array in arrays.items():
        kind = kinds.get(name)
        if kind == "tensor":
            import torch

            state[name] = torch.tensor(array)
        elif kind == "number":
            state[name] = array.item()
        elif kind == "text":
            state[name] = array.tobytes().decode()
        elif kind == "scalar":
            state[name] = array[()]
        else:
            state[name] = array.copy()
    return state
