"""A plan: up to three actions packed into one number, the first lowest. 0 is no plan at all."""

from tilegame.engine.position import Move
from tilegame.jit.markers import jitable

NO_PLAN = 0
_BITS = 9
_MASK = (1 << _BITS) - 1


@jitable
def plan_of(action: int) -> int:
    return action + 1


@jitable
def then(plan: int, length: int, action: int) -> int:
    """A plan of `length` actions, with one more at its end."""
    return plan | ((action + 1) << (_BITS * length))


@jitable
def split(plan: int) -> tuple[int, int]:
    """The first action, and the plan that is left."""
    return (plan & _MASK) - 1, plan >> _BITS


def actions_of(plan: int) -> list[int]:
    actions = []
    while plan:
        action, plan = split(plan)
        actions.append(action)
    return actions


def moves_of(plan: int) -> list[Move]:
    return [Move.from_action(action) for action in actions_of(plan)]
