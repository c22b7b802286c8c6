"""Brings the runs of earlier releases up to today's format."""

from dataclasses import asdict, fields, replace
from typing import Any

import numpy as np

from ai.core.weights import Arrays, Weights
from ai.dqn.model import name_in_format_2
from ai.dqn.settings import DqvSettings
from ai.training.checkpoint import BEST, FORMAT, Checkpoint, Progress
from ai.training.run_folder import StoredSettings
from ai.training.state import to_arrays

NOTE = (
    "This run was begun by tilegame 0.1. It goes on with the dqv method from its own weights, "
    "buffer and optimiser, with a new critic."
)
_NEW_MEANINGS = "size_credit", "ranking", "temperature"
_FORMAT_1_WEIGHTS = [
    "piece_codes",
    *(f"{layer}.{part}" for layer in ("first", "second", "last") for part in ("weight", "bias")),
]
_RENAMED = {
    "dqv": {"critic": "critic.table", "buffer": "buffer.positions", "games": "games.positions"},
    "textbook": {"games": "envs.games"},
}


def changes_method(stored: StoredSettings) -> bool:
    """The DQN of format 1 learned from a shaped reward."""
    return stored.format == 1 and stored.method == "dqv"


def migrate_settings(stored: StoredSettings) -> dict[str, Any]:
    values = stored.values
    if changes_method(stored):
        # The network keeps the activation and the view that its weights were learned with.
        kept = {each.name for each in fields(DqvSettings)} - set(_NEW_MEANINGS)
        values = {name: value for name, value in values.items() if name in kept}
        return values | {"activation": "relu", "elbow_top_left": False}
    if stored.format == 2 and stored.method == "textbook":
        return values | {"reward_scale": 0.1 if values.get("reward") == "points" else 1.0}
    return values


def migrate_checkpoint(saved: Weights, method: str, fresh: Checkpoint) -> Weights:
    """`fresh` is a new run's, which supplies what the old format did not have."""
    fresh_arrays, kinds = to_arrays(fresh.state)
    old = dict(saved.arrays)
    arrays = {}
    if saved.format == 1 and method == "dqv":
        old = _dqv_in_format_2(old, fresh_arrays["games.positions"])
        arrays = fresh_arrays
    elif method == "textbook":
        arrays = {"envs.awaits_reset": fresh_arrays["envs.awaits_reset"]}
    earlier_steps = old.pop("earlier_steps", np.zeros(1, np.int64)).item()

    weight_names = [name for name in fresh_arrays if name.startswith("network.")]
    for name, array in old.items():
        owner, _, rest = name.partition(".")
        if owner == "network":
            arrays[weight_names[int(rest)]] = array
        elif owner == "rmsprop":
            step = f"optimiser.{rest.partition('.')[0]}.step"
            arrays |= {f"optimiser.{rest}": array, step: np.zeros((), np.float32)}
            kinds |= {f"optimiser.{rest}": "tensor", step: "tensor"}
        elif owner == "target":
            arrays[f"target_network.{rest}"] = array
        elif f"tables.{name}" in fresh_arrays:
            arrays[f"tables.{name}"] = array
        else:
            arrays[_RENAMED.get(method, {}).get(name, name)] = array

    facts = asdict(Progress()) | saved.metadata
    facts |= {"earlier_steps": earlier_steps, "kinds": kinds, "best": fresh.best_model.metadata}
    # One count, under `steps`, stood for all the sums.
    summed = facts["sums"].pop("steps", 1)
    facts["counts"] = dict.fromkeys(facts["sums"], summed)
    return replace(saved, arrays=arrays, metadata=facts, format=FORMAT)


def _dqv_in_format_2(old: Arrays, new_games: Any) -> Arrays:
    new = {name_in_format_2(name): old[name] for name in old if name.startswith(BEST)}
    # RMSprop kept nothing for piece codes that were not being learned.
    skipped = 0 if f"rmsprop.{len(_FORMAT_1_WEIGHTS) - 1}.square_avg" in old else 1
    for number, name in enumerate(_FORMAT_1_WEIGHTS):
        new[f"network.{number}"] = old[f"online.{name}"]
        if number >= skipped:
            for part in ("square_avg", "momentum_buffer"):
                new[f"rmsprop.{number}.{part}"] = old[f"rmsprop.{number - skipped}.{part}"]
    # Of a sample's five numbers, the first three are its position.
    new["buffer"] = old["buffer"].reshape(-1, 5)[:, :3]
    new["buffer.added"] = old["buffer.added"]
    games = old["games"].reshape(-1, 5)[:, :3]
    has_hand = games[:, 2:] > 0  # a lost game had none
    new["games"] = np.where(has_hand, games, new_games)
    return new
