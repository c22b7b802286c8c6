"""Turns a DQN run of format 1, which learned from a shaped reward, into a `dqv` run."""

from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from ai.dqn.settings import DqvSettings

if TYPE_CHECKING:
    from ai.core.weights import Arrays, Weights

NOTE = (
    "This run was begun by tilegame 0.1. It goes on with the dqv method from its own weights, "
    "buffer and optimiser, with a new critic."
)
_NEW_MEANINGS = "size_credit", "ranking", "temperature"
_WEIGHTS = [
    "piece_codes",
    *(f"{layer}.{part}" for layer in ("first", "second", "last") for part in ("weight", "bias")),
]


def migrate_settings(stored: dict[str, Any]) -> dict[str, Any]:
    """The network keeps the activation and the view that its weights were learned with."""
    kept = {each.name for each in fields(DqvSettings)} - set(_NEW_MEANINGS)
    values = {name: value for name, value in stored.items() if name in kept}
    return values | {"activation": "relu", "elbow_top_left": False}


def migrate_checkpoint(saved: "Weights", fresh: "Arrays") -> "Weights":
    """`fresh` is a new trainer's state, which supplies what format 1 did not have."""
    from ai.dqn.model import name_in_format_2

    old, new = saved.arrays, dict(fresh)
    new |= {name_in_format_2(name): old[name] for name in old if name.startswith("best.")}
    # RMSprop kept nothing for piece codes that were not being learned.
    skipped = 0 if f"rmsprop.{len(_WEIGHTS) - 1}.square_avg" in old else 1
    for number, name in enumerate(_WEIGHTS):
        new[f"network.{number}"] = old[f"online.{name}"]
        for part in ("square_avg", "momentum_buffer") if number >= skipped else ():
            new[f"rmsprop.{number}.{part}"] = old[f"rmsprop.{number - skipped}.{part}"]
    # Of a sample's five numbers, the first three are its position.
    new["buffer"], new["buffer.added"] = old["buffer"].reshape(-1, 5)[:, :3], old["buffer.added"]
    games = old["games"].reshape(-1, 5)[:, :3]
    new["games"] = fresh["games"].copy()
    new["games"][games[:, 2] > 0] = games[games[:, 2] > 0]  # a lost game had no hand
    return replace(saved, arrays=new)
