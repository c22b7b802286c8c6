"""Builds the agents that users write: plain classes, and learners with a run's model."""

import inspect
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from ai.agent import Agent
from ai.core.custom_agent import CustomAgent
from ai.core.user_code import UserCodeError, blamed_on, folder_of, load_object
from ai.training.runs import chosen_model
from tilegame.errors import OptionError


def load_custom_agent(name: str, model: str | None = None) -> Agent:
    return agent_of_class(load_object("agent", name), name, model, folder_of(name))


def agent_of_class(make: Any, name: str, model: str | None, folder: Path | None = None) -> Agent:
    """As `Class()` or `Class(model)`, unless it is a learner."""
    if _is_learner(make):
        return _learners_agent(make, name, model)
    with blamed_on("agent", name, "to load"):
        inner = make() if model is None else make(model)
    return CustomAgent(inner, name, model or "", folder)


def needs_model(name: str) -> bool:
    with suppress(UserCodeError, ValueError):  # building it will say what is wrong
        make = load_object("agent", name)
        if _is_learner(make):
            return True
        try:
            inspect.signature(make).bind()
        except TypeError:
            return callable(make)
    return False


def _is_learner(make: object) -> bool:
    module = sys.modules.get("ai.training.learner")  # which is slow to load for nothing
    return bool(module and isinstance(make, type) and issubclass(make, module.Learner))


def _learners_agent(learner_class: Any, name: str, model: str | None) -> Agent:
    from ai.core.weights import load_weights
    from ai.training import learner_model

    chosen = chosen_model(model) if model else None
    if not chosen:
        raise OptionError(f"{name} is a learner, so it needs a run of its own as `model`")
    weights = load_weights(chosen.path, learner_model.KIND)
    trained_by = str(weights.metadata.get("learner"))
    if trained_by.rpartition(":")[2] != learner_class.__name__:
        raise UserCodeError(f"{chosen.source} was trained by {trained_by}, not by {name}")
    agent = learner_model.player_of(learner_class, weights, chosen.source)
    agent.name = name
    return agent
