"""Every setting of DQN training. Each field is an option of `tilegame train`."""

from dataclasses import dataclass
from typing import Literal, get_args

from ai.training.settings import RunSettings
from tilegame.errors import TilegameError, check_range

Reward = Literal["tidiness", "points"]

_LIMITS = {
    "gamma": (0, 0.999),
    "learning_rate": (1e-9, 1_000_000),
    "momentum": (0, 0.999),
    "weight_decay": (0, 100),
    "batch": (2, 8_192),
    "games": (2, 8_192),
    "buffer": (2, 2_000_000),
    "epsilon_start": (0, 1),
    "epsilon_end": (0, 1),
    "epsilon_decay": (0.000001, 1),
    "size_credit": (0, 100),
    "target_step": (0.000001, 1),
    "lookahead": (1, 8),
    "ranking": (0, 100),
    "temperature": (0.001, 100),
}


@dataclass(frozen=True, kw_only=True)
class DqnSettings(RunSettings):
    hidden: tuple[int, int] = (128, 128)
    """The sizes of the two hidden layers."""
    gamma: float = 0.8
    """γ: how much the next position's value counts beside a move's own reward."""
    learning_rate: float = 0.0002
    """RMSprop's largest step size."""
    momentum: float = 0.9
    """The share of each step that RMSprop carries into the next."""
    weight_decay: float = 0.2
    """Each update shrinks the weights by this times the learning rate."""
    batch: int = 512
    """Positions learned from in one update."""
    games: int = 256
    """Games played side by side. Each makes one move an update."""
    buffer: int = 524_288
    """How many positions the replay buffer holds."""
    epsilon_start: float = 1.0
    """ε, the chance of a random move, at the start."""
    epsilon_end: float = 0.03
    """ε once it has fallen."""
    epsilon_decay: float = 0.05
    """The share of the run over which ε falls."""
    reward: Reward = "tidiness"
    """What a move earns: how much tidier it leaves the board, or the game's points."""
    size_credit: float = 5.5
    """With the tidiness reward: a credit for each cell of the piece, so large pieces go first."""
    target_step: float = 0.02
    """How far the target network moves towards the learning one each update. 1 is no lag at all."""
    replay: bool = True
    """Learn from random past positions, and not only from the newest."""
    mask_target: bool = True
    """Leave illegal moves out of the next position's value."""
    all_moves: bool = True
    """Learn a target for every legal move of a position, and not only for the one played."""
    lookahead: int = 2
    """With --all-moves: how many of the best-rewarded moves get their own next-position value."""
    ranking: float = 1.0
    """With --all-moves: the weight of the loss that ranks a position's moves. 0 turns it off."""
    temperature: float = 0.06
    """How close two targets are when the ranking treats them as about equal."""
    weigh_by_hand: bool = True
    """Count a position for more, the fewer pieces are left in its hand."""
    turn_board: bool = True
    """Show the network each position in one standard turn of its eight."""
    sort_hand: bool = True
    """Give each family of pieces a slot of its own."""
    centre_outputs: bool = True
    """Number a piece's outputs by its middle cell, and not by its corner."""
    learn_piece_codes: bool = True
    """Learn the three numbers that stand for each piece."""
    wired_start: bool = True
    """Start with a hidden unit for each cell, row and column, and not only random weights."""
    anneal: bool = True
    """Lower the learning rate to zero over the run."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, (low, high) in _LIMITS.items():
            check_range(f"--{name.replace('_', '-')}", getattr(self, name), low, high)
        first, second = self.hidden
        check_range("--hidden", first, 1, 1_024)
        check_range("--hidden", second, 1, 1_024)
        if self.buffer < max(self.batch, self.games):
            raise TilegameError("--buffer must be at least as large as --batch and --games")
        if self.reward not in get_args(Reward):
            raise TilegameError(f"--reward must be {' or '.join(get_args(Reward))}")
