"""A trained afterstate network as a file. Its arrays have torch's names and shapes."""

import math
from pathlib import Path

from ai.afterstate.inputs import DUEL_CONTEXT, LINE_PATTERNS
from ai.core.weights import Weights, check_arrays
from tilegame.engine.bitboard import CELL_COUNT
from tilegame.errors import TilegameError

SOLO_KIND = "afterstate model"
DUEL_KIND = "afterstate duel model"
FORMAT = 1


def checked_model(model: Weights, path: Path) -> Weights:
    def outputs(name: str) -> int:
        array = model.arrays.get(name)
        return len(array) if array is not None and array.ndim else 0

    first = outputs("first.bias")
    second = outputs("second.bias")
    filters = outputs("line_biases.bias") // 2
    context = DUEL_CONTEXT if model.kind == DUEL_KIND else 0
    shapes: dict[str, tuple[int, ...]] = {
        "first.weight": (first, CELL_COUNT + context),
        "first.bias": (first,),
        "second.weight": (second, first + filters + context),
        "second.bias": (second,),
        "last.weight": (1, second),
        "last.bias": (1,),
    }
    if model.kind == DUEL_KIND:
        shapes["lines.weight"] = LINE_PATTERNS, filters
        shapes["pairs.weight"] = LINE_PATTERNS, filters
        shapes["line_biases.weight"] = 2 * filters, context
        shapes["line_biases.bias"] = (2 * filters,)
    check_arrays(path, model.arrays, shapes)
    credit = model.metadata.get("size_credit")
    if model.kind == SOLO_KIND and not (isinstance(credit, int | float) and math.isfinite(credit)):
        raise TilegameError(f"{path} is damaged: it has no size credit")
    return model
