"""What a learner is. The training loop knows nothing else of a method."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar

from ai.agent import Agent
from ai.core.rollout import BulkAgent
from ai.core.weights import Weights
from ai.evaluation.config import EvalConfig
from ai.evaluation.runner import play_games
from ai.training import learner_model
from ai.training.run_folder import Metrics
from ai.training.settings import Settings
from ai.training.state import State, attributes, flatten, restore_attributes
from tilegame.engine.position import AnyMove, Position
from tilegame.engine.rng import TRAINING, VALIDATION, fold_in

# Validation plays a number of rounds, so that its cost does not grow as the games get longer.
_COMPILED_ROUNDS_A_STEP = 12
_PYTHON_ROUNDS_A_STEP = 0.3
_FEWEST_ROUNDS = 600
_FEWEST_PYTHON_ROUNDS = 100
_MOST_ROUNDS = 500_000
_CLEARLY_BETTER = 1.2


class Learner:
    """Give a subclass `update` and `choose`. Its state is whatever it keeps in attributes."""

    Settings: ClassVar[type[Settings]] = Settings
    unsaved: ClassVar[tuple[str, ...]] = ()
    """Attributes that no checkpoint holds, since later updates do not depend on them."""
    training_only: ClassVar[tuple[str, ...]] = ()
    """Attributes that `choose` does not need, and that a model therefore leaves out."""

    def __init__(self, settings: Any, device: str = "cpu") -> None:
        self.settings = settings
        self.device = device

    def update(self, step: int, progress: float, seed: int) -> Metrics:
        """Learn a little, and return figures to average, such as `loss`. `progress` is 0 to 1."""
        raise NotImplementedError

    def choose(self, position: Position) -> AnyMove:
        """The best legal move, by what it has learned. Ours play through a compiled `player`."""
        return self.player(self.model()).choose(position)

    def state_dict(self) -> State:
        """All that later updates depend on: arrays, tensors, numbers and text, by name."""
        return flatten(attributes(self), seen={id(self)})

    def load_state_dict(self, state: State) -> None:
        restore_attributes(self, state)

    # The rest has defaults that suit any learner of the solo game.

    @property
    def training_seed(self) -> int:
        """Its stream shares no game with validation or with `tilegame eval`."""
        return fold_in(self.settings.seed or 0, TRAINING)

    @property
    def validation_seed(self) -> int:
        return fold_in(self.settings.seed or 0, VALIDATION)

    def running(self) -> AbstractContextManager[object]:
        """Holds while a run goes on. It may compile, start threads or tune a library."""
        return nullcontext()

    def status(self, steps: int, progress: float) -> Metrics:
        """The figures that are not averaged, such as ε."""
        return {}

    def model(self) -> Weights:
        """A copy of what it needs to play."""
        return learner_model.model_of(self)

    def player(self, model: Weights) -> Agent:
        return learner_model.player_of(type(self), model)

    def validate(self, model: Weights, steps: int) -> Metrics:
        """At least a `score`, for a few percent of the cost of that many steps."""
        player = self.player(model)
        is_compiled = isinstance(player, BulkAgent)
        rounds_a_step = _COMPILED_ROUNDS_A_STEP if is_compiled else _PYTHON_ROUNDS_A_STEP
        return self.score_in_rounds(player, round(rounds_a_step * steps))

    def score_in_rounds(self, player: Agent, rounds: int) -> Metrics:
        fewest = _FEWEST_ROUNDS if isinstance(player, BulkAgent) else _FEWEST_PYTHON_ROUNDS
        rounds = min(max(rounds, fewest), _MOST_ROUNDS)
        config = EvalConfig(self.settings.deal, self.validation_seed, rounds=rounds)
        stats = play_games(player, config, threads=2)
        games = max(1, stats.finished)
        return {"score": stats.points / games, "game_length": stats.moves / games}

    def final_model(self, last: Weights, best: Weights, steps: int) -> Weights:
        """The best of many quick checks owes much to luck, so it must beat the last clearly."""
        last_score = self.validate(last, steps // 8)["score"]
        best_score = self.validate(best, steps // 8)["score"]
        return best if best_score > _CLEARLY_BETTER * last_score else last
