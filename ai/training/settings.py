"""The settings that every kind of training has."""

from dataclasses import dataclass

from tilegame.engine.deal import DEALS, Deal
from tilegame.engine.rng import MAX_SEED
from tilegame.errors import TilegameError, check_range

DEFAULT_MINUTES = 5
MODEL_FILE = "model.safetensors"


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    minutes: float | None = None
    """How long to train: five minutes unless this or --steps is given."""
    steps: int | None = None
    """How many updates to make, in place of a time. With a seed, a run repeats exactly."""
    seed: int | None = None
    """Fixes all of the run's randomness. A new one is drawn and printed if none is given."""
    deal: Deal = "classic"
    """The deal to train on."""

    def __post_init__(self) -> None:
        if self.minutes is not None and self.steps is not None:
            raise TilegameError("give --minutes or --steps, not both")
        check_range("--minutes", self.minutes, 0.001, 1_000_000)
        check_range("--steps", self.steps, 1, 10**12)
        check_range("--seed", self.seed, 0, MAX_SEED)
        if self.deal not in DEALS:
            raise TilegameError(f"--deal must be {' or '.join(DEALS)}")

    @property
    def seconds(self) -> float:
        return 60 * (self.minutes or DEFAULT_MINUTES)
