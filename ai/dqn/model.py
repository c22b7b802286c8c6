"""A trained Q-network as a file. Both methods write the same kind, which plays without torch."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from ai.core.observation import INPUTS, NUMBERS_A_PIECE
from ai.core.weights import NEWEST_FORMATS, Floats, Weights, check_arrays, load_weights
from ai.dqn.canonical import Canonicalisation
from tilegame.engine.pieces import PIECE_IDS
from tilegame.engine.rules import ACTIONS, SLOTS
from tilegame.errors import TilegameError, excerpt

KIND = "dqn model"
FORMAT = NEWEST_FORMATS[KIND]
_FORMAT_1_LAYERS = {"first": "layers.0", "second": "layers.1", "last": "layers.2"}

Layer = tuple[Floats, Floats]
"""Weights, with a row for each output as in torch, and biases."""


def new_model(
    layers: Sequence[Layer], piece_codes: Floats, activation: str, view: Canonicalisation
) -> Weights:
    arrays = {"piece_codes": piece_codes.reshape(SLOTS, PIECE_IDS, NUMBERS_A_PIECE).copy()}
    for number, (weights, biases) in enumerate(layers):
        arrays[f"layers.{number}.weight"] = weights.copy()
        arrays[f"layers.{number}.bias"] = biases.copy()
    return Weights(KIND, arrays, {"activation": activation, **view._asdict()}, FORMAT)


def layers_of(model: Weights) -> list[Layer]:
    missing = np.zeros(0, np.float32)  # which `checked_model` refuses
    layers: list[Layer] = []
    while f"layers.{len(layers)}.bias" in model.arrays:
        name = f"layers.{len(layers)}"
        weights = model.arrays.get(f"{name}.weight", missing)
        layers.append((weights, model.arrays[f"{name}.bias"]))
    return layers


def view_of(model: Weights) -> Canonicalisation:
    return Canonicalisation(*(bool(model.metadata.get(part)) for part in Canonicalisation._fields))


def name_in_format_2(name: str) -> str:
    return ".".join(_FORMAT_1_LAYERS.get(part, part) for part in name.split("."))


def load_model(path: Path) -> Weights:
    return checked_model(load_weights(path, KIND), path)


def checked_model(model: Weights, path: Path) -> Weights:
    if model.format == 1:
        arrays = {name_in_format_2(name): array for name, array in model.arrays.items()}
        model = Weights(KIND, arrays, model.metadata | {"activation": "relu"}, FORMAT)
    if (activation := model.metadata.get("activation")) not in ("relu", "silu"):
        raise TilegameError(f"{path} has the activation {excerpt(activation)}, not relu or silu")
    sizes = INPUTS, *(biases.size for _, biases in layers_of(model)[:-1]), ACTIONS
    shapes: dict[str, tuple[int, ...]] = {"piece_codes": (SLOTS, PIECE_IDS, NUMBERS_A_PIECE)}
    for number, (inputs, outputs) in enumerate(pairwise(sizes)):
        shapes[f"layers.{number}.bias"] = (outputs,)
        shapes[f"layers.{number}.weight"] = outputs, inputs
    check_arrays(path, model.arrays, shapes)
    return model
