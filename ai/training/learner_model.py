"""The model of a learner that plays by its own code. The file holds arrays, and names no import."""

from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from ai.agent import Agent
from ai.core.custom_agent import CustomAgent
from ai.core.user_code import blamed_on, code_name
from ai.core.weights import Weights
from ai.training.randomness import own_randomness, seed_everything
from ai.training.state import attributes, from_arrays, is_optimiser, to_arrays
from tilegame.engine.deal import Dealer
from tilegame.engine.game import Game
from tilegame.engine.position import Position
from tilegame.errors import TilegameError

KIND = "learner model"
FORMAT = 1
_PROBES = 12
_TOLERANCE = 0.05
"""Wide enough for another processor's rounding, or for bfloat16."""


def model_of(learner: Any) -> Weights:
    parts = attributes(learner)
    left_out = {*learner.training_only, *(name for name in parts if is_optimiser(parts[name]))}
    state = learner.state_dict()
    needed = {}
    for name, part in state.items():
        is_text = isinstance(part, str)  # such as the device that it was trained on
        if not (is_text or name.partition(".")[0] in left_out):
            needed[name] = part
    arrays, kinds = to_arrays(needed)
    facts = {
        "learner": code_name(type(learner)),
        "settings": learner.settings.without_code(),
        "kinds": kinds,
        "answers": _answers(learner),
    }
    return Weights(KIND, {name: array.copy() for name, array in arrays.items()}, facts, FORMAT)


def player_of(learner_class: Any, model: Weights, source: str = "") -> CustomAgent:
    """A new learner with the model's weights, once it has shown that it plays as the old did."""
    name = code_name(learner_class)
    with own_randomness(), blamed_on("learner", name, "to load its model"):
        settings = learner_class.Settings.from_dict(model.metadata["settings"], name)
        seed_everything(settings.seed or 0)
        learner = learner_class(settings, "cpu")
        state = from_arrays(model.arrays, model.metadata["kinds"])
        check_fits(learner.state_dict(), state)
        learner.load_state_dict(state)
        if not are_alike(_answers(learner), model.metadata["answers"]):
            raise TilegameError(
                "with these weights it does not play as it did in training. Either its code has "
                "changed, or `choose` depends on something that is not in its state"
            )
    for module in _modules(learner):
        module.eval().requires_grad_(False)
    return CustomAgent(learner, name, source)


def check_fits(fresh: dict[str, Any], stored: dict[str, Any]) -> None:
    for name in fresh.keys() & stored.keys():
        shape = tuple(np.shape(fresh[name]))
        if shape and shape != tuple(np.shape(stored[name])):
            raise TilegameError(f"{name!r} has another shape than it had in training")


def _modules(learner: Any) -> list[Any]:
    return [
        part
        for part in vars(learner).values()
        if hasattr(part, "requires_grad_") and hasattr(part, "eval")
    ]


@cache
def probe_positions() -> list[Position]:
    game = Game(Dealer("classic", 0))
    positions = []
    while not game.over:
        positions.append(game.position)
        moves = game.position.legal_moves()
        game.play(moves[len(moves) // 3])
    return list(islice(positions, _PROBES))


def _answers(learner: Any) -> dict[str, list[float]]:
    """Its Q-values on a few positions, or else its moves: a fingerprint of its code and weights."""
    player = CustomAgent(learner, code_name(type(learner)))
    in_training = [module for module in _modules(learner) if module.training]
    for module in in_training:
        module.eval()  # no dropout
    with own_randomness():
        seed_everything(0)
        player.begin(0)
        answers = answers_of(player)
    for module in in_training:
        module.train()
    return answers


def answers_of(player: Agent) -> dict[str, list[float]]:
    values: list[float] = []
    for position in probe_positions():
        values += list((player.q_values(position) or {}).values())[::8]
    if values:
        return {"q_values": values}
    return {"actions": [player.choose(position).action for position in probe_positions()]}


def are_alike(ours: dict[str, list[float]], theirs: dict[str, list[float]]) -> bool:
    [(kind, own)] = ours.items()
    other = theirs.get(kind, [])
    if len(own) != len(other):
        return False
    if kind == "actions":
        return bool(np.mean(np.equal(own, other)) >= 2 / 3)  # rounding may break a tie otherwise
    distance = np.linalg.norm(np.subtract(own, other))
    return bool(distance <= _TOLERANCE * np.linalg.norm(other))
