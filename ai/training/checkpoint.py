"""A whole run in one file, so that one atomic write holds it: state, best model and progress."""

from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import NamedTuple

from ai.core.weights import MAX_BYTES, NEWEST_FORMATS, Weights
from ai.training.run_folder import CHECKPOINT, Metrics
from ai.training.state import State, from_arrays, is_scalar, to_arrays
from tilegame.errors import TilegameError

FORMAT = NEWEST_FORMATS[CHECKPOINT]
BEST = "best."


@dataclass
class Progress:
    steps: int = 0
    seconds: float = 0.0
    earlier_steps: int = 0
    """Those of the runs that this one goes on from."""
    best_score: float | None = None
    checks: list[Metrics] = field(default_factory=list)
    """The rows of metrics.csv."""
    sums: Metrics = field(default_factory=dict)
    """Of each figure since the last row."""
    counts: dict[str, int] = field(default_factory=dict)
    """How many values each of those sums holds."""
    finished: bool = False


class Checkpoint(NamedTuple):
    state: State
    best_model: Weights
    progress: Progress

    def check(self) -> None:
        """Raises if it could not be saved."""
        arrays, _ = to_arrays(self.state)
        size = sum(array.nbytes for array in (*arrays.values(), *self.best_model.arrays.values()))
        if size > MAX_BYTES:
            raise TilegameError(
                f"the learner's state takes {size:,} bytes, and a checkpoint holds {MAX_BYTES:,}"
            )

    def packed(self) -> Weights:
        arrays, kinds = to_arrays(self.state)
        arrays |= {BEST + name: array for name, array in self.best_model.arrays.items()}
        facts = asdict(self.progress) | {"kinds": kinds, "best": self.best_model.metadata}
        return Weights(CHECKPOINT, arrays, facts, FORMAT)

    def save(self, path: Path) -> None:
        self.packed().save(path)


def unpack(saved: Weights, fresh: Checkpoint, path: Path, is_ours: bool) -> Checkpoint:
    """Kernels do not check bounds, so each array must be shaped as a new run's is.

    In a user's learner an array may change its type, as when float64 is added to float32.
    """
    expected, _ = to_arrays({n: part for n, part in fresh.state.items() if not is_scalar(part)})
    expected |= {
        BEST + name: array for name, array in fresh.best_model.arrays.items() if array.ndim
    }
    for name, like in expected.items():
        found = saved.arrays.get(name)
        if found is None or found.shape != like.shape or (is_ours and found.dtype != like.dtype):
            raise TilegameError(
                f"{path} does not match the run's settings and code: "
                f"{name!r} is missing or has the wrong shape"
            )

    own = {name: array for name, array in saved.arrays.items() if not name.startswith(BEST)}
    best = {
        name.removeprefix(BEST): saved.arrays[name] for name in saved.arrays.keys() - own.keys()
    }
    facts = saved.metadata
    try:
        state = from_arrays(own, facts["kinds"])
        best_model = replace(fresh.best_model, arrays=best, metadata=dict(facts["best"]))
        progress = Progress(**{each.name: facts[each.name] for each in fields(Progress)})
        # Each of these must be a number.
        float(progress.steps + progress.earlier_steps + progress.seconds)
        float(sum(row["done"] for row in progress.checks))
    except (TypeError, KeyError, ValueError, AttributeError) as error:
        raise TilegameError(f"{path} is damaged") from error
    return Checkpoint(state, best_model, progress)
