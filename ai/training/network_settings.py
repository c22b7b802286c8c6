"""The settings that the learners in torch share, each with its meaning."""

from dataclasses import dataclass

from ai.training.settings import Settings, setting
from tilegame.errors import OptionError

LEARNING_RATE = "RMSprop's largest step size. It falls to 0 over the run."
BATCH = "Positions learned from in one update."
GAMES = "Games played side by side. Each makes one move an update."
BUFFER = "How many moves the replay buffer holds."
GAMMA = "γ: how much the future counts. For dqv it is the critic's."
HIDDEN = "The sizes of the hidden layers."
MOMENTUM = "The share of each step carried into the next."
SIZE_CREDIT = "A credit a cell, so that large pieces go first."
RATES = 1e-9, 1_000_000
COUNTS = 2, 8_192


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(Settings):
    """What every network in torch has. Each method gives the first five a default of its own."""

    gamma: float
    learning_rate: float
    batch: int
    games: int
    buffer: int
    momentum: float = setting(0.9, MOMENTUM, (0, 0.999))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.buffer < max(self.batch, self.games):
            raise OptionError("`buffer` must be at least as large as `batch` and `games`")

    def step_size(self, progress: float) -> float:
        """It rises for the first 2% of a run, while RMSprop's averages settle."""
        return self.learning_rate * min(0.05 + progress / 0.02, 1 - progress)
