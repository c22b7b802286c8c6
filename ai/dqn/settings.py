"""The settings of the two ways to train a Q-network."""

from dataclasses import dataclass

from ai.training.settings import RunSettings, setting
from tilegame.errors import OptionError, one_of

_RATE, _COUNT = (1e-9, 1_000_000), (2, 8_192)
_LEARNING_RATE = "RMSprop's largest step size. It falls to 0 over the run."
_BATCH = "Positions learned from in one update."
_GAMES = "Games played side by side. Each makes one move an update."
_BUFFER = "How many moves the replay buffer holds."
_GAMMA = "γ: how much the future counts. For dqv it is the critic's."


@dataclass(frozen=True, kw_only=True)
class DqnSettings(RunSettings):
    """What both methods have. Each gives the first five a default of its own."""

    gamma: float
    learning_rate: float
    batch: int
    games: int
    buffer: int
    hidden: tuple[int, ...] = setting((128, 128), "The sizes of the hidden layers.", (1, 1_024))
    epsilon_start: float = setting(1.0, "ε, the chance of a random move, at the start.", (0, 1))
    epsilon_end: float = setting(0.01, "ε once it has fallen.", (0, 1))
    epsilon_decay: float = setting(0.05, "The share of the run over which ε falls.", (1e-6, 1))
    momentum: float = setting(0.9, "The share of each step carried into the next.", (0, 0.999))
    replay: bool = setting(True, "Learn from random past moves, and not only from the newest.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.buffer < max(self.batch, self.games):
            raise OptionError("`buffer` must be at least as large as `batch` and `games`")

    def epsilon(self, progress: float) -> float:
        fallen = min(1.0, progress / self.epsilon_decay)
        return self.epsilon_start + fallen * (self.epsilon_end - self.epsilon_start)

    def step_size(self, progress: float) -> float:
        """It rises for the first 2% of a run, while RMSprop's averages settle."""
        return self.learning_rate * min(0.05 + progress / 0.02, 1 - progress)


@dataclass(frozen=True, kw_only=True)
class DqvSettings(DqnSettings):
    gamma: float = setting(0.85, _GAMMA, (0, 0.999))
    learning_rate: float = setting(0.0004, _LEARNING_RATE, _RATE)
    batch: int = setting(512, _BATCH, _COUNT)
    games: int = setting(128, _GAMES, _COUNT)
    buffer: int = setting(262_144, _BUFFER, (2, 2_000_000))
    weight_decay: float = setting(0.1, "How fast the weights shrink towards 0.", (0, 100))
    activation: str = setting("silu", "Of the hidden layers.", choices=("silu", "relu"))
    critic_boards: int = setting(24, "Boards that the critic learns from an update.", (1, 100_000))
    size_credit: float = setting(1.2, "A credit a cell, so that large pieces go first.", (0, 100))
    ranking: float = setting(30.0, "The weight of the ranking loss. 0 turns it off.", (0, 1_000))
    temperature: float = setting(0.08, "How close two targets rank as about equal.", (0.001, 100))
    weigh_positions: bool = setting(True, "Count short hands and safe boards for more.")
    turn_board: bool = setting(True, "Show each position in one standard symmetry of its eight.")
    sort_hand: bool = setting(True, "Give each family of pieces a slot of its own.")
    wired_start: bool = setting(True, "Start with a hidden unit for each cell, row and column.")
    # Not options: they keep the view of a run that was begun in format 1.
    centre_outputs: bool = setting(False, "")
    elbow_top_left: bool = setting(True, "")


@dataclass(frozen=True, kw_only=True)
class TextbookSettings(DqnSettings):
    gamma: float = setting(0.95, _GAMMA, (0, 0.999))
    learning_rate: float = setting(0.0002, _LEARNING_RATE, _RATE)
    batch: int = setting(512, _BATCH, _COUNT)
    games: int = setting(256, _GAMES, _COUNT)
    buffer: int = setting(131_072, _BUFFER, (2, 500_000))
    reward: str = setting("points", "points, tidiness, or your own as module:function.")
    target_step: float = setting(
        0.03, "τ: how far the target network follows each update. 1 is no lag.", (1e-6, 1)
    )
    double: bool = setting(True, "Double DQN: one network picks the next move, the other rates it.")
    n_step: int = setting(1, "How many real rewards come before the estimated rest.", (1, 100))
    mask_target: bool = setting(True, "Leave illegal moves out of the next state's value.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if ":" not in self.reward:
            reward = one_of("`reward`", self.reward, ("points", "tidiness", "module:function"))
            object.__setattr__(self, "reward", reward)
