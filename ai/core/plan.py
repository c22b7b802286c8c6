"""A plan: up to three actions packed into one number, the first lowest. 0 is no plan at all."""

from tilegame.engine.position import Move
from tilegame.jit.markers import jitable

NO_PLAN = 0
_BITS = 9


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
    return (plan & ((1 << _BITS) - 1)) - 1, plan >> _BITS


def moves_of(plan: int) -> list[Move]:
    moves = []
    while plan:
        action, plan = split(plan)
        moves.append(Move.from_action(action))
    return moves
