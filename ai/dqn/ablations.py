"""The study: which parts of the recipe matter, at an equal number of updates."""

from contextlib import closing
from typing import Any, NamedTuple

from ai.dqn.agent import DqnAgent
from ai.dqn.settings import DqnSettings
from ai.dqn.trainer import DqnTrainer
from ai.evaluation.runner import EvalConfig, mean_score
from tilegame.engine.deal import DEALS, Deal
from tilegame.engine.rng import FINAL_TEST, fold_in

_CURVE_POINTS = 6
_TEXTBOOK: dict[str, Any] = {
    "all_moves": False,
    "reward": "points",
    "gamma": 0.9,
    "learning_rate": 0.001,
    "momentum": 0,
    "weight_decay": 0,
    "weigh_by_hand": False,
    "turn_board": False,
    "sort_hand": False,
    "centre_outputs": False,
    "learn_piece_codes": False,
    "wired_start": False,
    "anneal": False,
}

VARIANTS: dict[str, dict[str, dict[str, Any]]] = {
    "Textbook DQN": {
        "textbook": _TEXTBOOK,
        "textbook, no replay": _TEXTBOOK | {"replay": False},
        "textbook, no mask in the target": _TEXTBOOK | {"mask_target": False},
    },
    "The learning signal": {
        "our recipe": {},
        "points as the reward": {"reward": "points"},
        "no credit for size": {"size_credit": 0},
        "one move a sample": {"all_moves": False},
        "no ranking loss": {"ranking": 0},
        "positions weighed alike": {"weigh_by_hand": False},
        "gamma 0": {"gamma": 0},
        "no mask in the target": {"mask_target": False},
    },
    "The network, and what it sees": {
        "board not turned": {"turn_board": False},
        "hand not sorted": {"sort_hand": False},
        "outputs not centred": {"centre_outputs": False},
        "piece codes not learned": {"learn_piece_codes": False},
        "hidden 32, 32": {"hidden": (32, 32)},
        "hidden 256, 256": {"hidden": (256, 256)},
    },
    "Optimising": {
        "no replay": {"replay": False},
        "no target network": {"target_step": 1},
        # Momentum makes steps longer, so the rate goes up to make up for it.
        "no momentum": {"momentum": 0, "learning_rate": 0.001, "weight_decay": 0.04},
        "no weight decay": {"weight_decay": 0},
        "random start": {"wired_start": False},
        "constant learning rate": {"anneal": False},
    },
}
"""By group, then by name: the settings that differ from the defaults."""


class Result(NamedTuple):
    scores: dict[Deal, float]
    curve: dict[int, float]
    """Validation score by step."""


def run_variant(changes: dict[str, Any], steps: int, seed: int, games: int) -> Result:
    """Train on the classic deal, then score the last model on fresh games of each deal."""
    checks = {steps * point // _CURVE_POINTS for point in range(1, _CURVE_POINTS + 1)}
    curve = {}
    with closing(DqnTrainer(DqnSettings(steps=steps, seed=seed, **changes))) as trainer:
        trainer.warm_up()
        for step in range(steps):
            trainer.step(step, step / steps)
            if step + 1 in checks:
                curve[step + 1] = trainer.score(trainer.model(), steps)
        agent = DqnAgent(trainer.model())
    trials = {deal: EvalConfig(deal, fold_in(seed, FINAL_TEST), games) for deal in DEALS}
    return Result({deal: mean_score(agent, config, 2) for deal, config in trials.items()}, curve)
