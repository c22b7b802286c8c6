"""How fast the engine, the agents and the environments run."""

import random
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import gymnasium
import numpy as np

import ai
from ai.agent import play_game
from tests import referee
from tilegame.engine.deal import Dealer
from tilegame.engine.game import Game

ENV = "ai.env:tilegame/TenTen-v0"


class Figure(NamedTuple):
    what: str
    measured: str
    beside: str = ""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def played_game(agent: str, moves: int) -> Game:
    """The first game of this agent's that lasts so long."""
    player = ai.make_agent(agent)
    for seed in range(1_000):
        game = Game(Dealer("classic", seed))
        for step in play_game(player, game.dealer, game.position):
            game.play(step.move)
            if len(game.actions) == moves:
                return game
    raise LookupError(f"{agent} never lasts {moves} moves")


def _referee_moves_a_second() -> float:
    rng = random.Random(0)
    moves = 0
    start = time.perf_counter()
    while time.perf_counter() < start + 1:
        grid = referee.empty_grid()
        hand: list[str] = []
        while legal := referee.legal_moves(grid, hand := hand or rng.choices(referee.NAMES, k=3)):
            slot, row, col = rng.choice(legal)
            referee.place(grid, hand.pop(slot), row, col)
            moves += 1
    return moves / (time.perf_counter() - start)


def _moves_a_second(agent: str, games: int) -> float:
    run = ai.evaluate(agent, games, threads=1)
    return run.moves / run.seconds


def _env_steps_a_second(steps: int) -> float:
    """With the time to pick each first legal action from the mask."""
    env: Any = gymnasium.make(ENV)
    _, info = env.reset(seed=0)
    start = time.perf_counter()
    for _ in range(steps):
        _, _, ended, _, info = env.step(info["action_mask"].argmax())
        if ended:
            _, info = env.reset()
    return steps / (time.perf_counter() - start)


def _vector_steps_a_second(games: int, steps: int) -> float:
    env = gymnasium.make_vec(ENV, games)
    _, info = env.reset(seed=0)
    start = time.perf_counter()
    for _ in range(steps):
        *_, info = env.step(np.argmax(info["action_mask"], axis=1))
    return games * steps / (time.perf_counter() - start)


def figures() -> Iterator[Figure]:
    plain = _referee_moves_a_second()

    def beside_referee(what: str, rate: float, unit: str) -> Figure:
        return Figure(what, f"{rate:,.0f} {unit}/s", f"{rate / plain:,.0f} × the referee")

    yield Figure("random legal play, plain grid referee", f"{plain:,.0f} moves/s")
    yield beside_referee("random legal play, kernel", _moves_a_second("random", 1_000_000), "moves")
    yield beside_referee("eval --agent dqn", _moves_a_second("dqn", 200), "moves")
    yield beside_referee("Gymnasium, one game", _env_steps_a_second(100_000), "steps")
    yield beside_referee("Gymnasium, 256 games", _vector_steps_a_second(256, 10_000), "steps")

    one, two = (ai.evaluate("planner", rounds=160_000, threads=n).seconds for n in (1, 2))
    yield Figure("planner, one thread", f"{one / 160:.3f} ms a round")
    yield Figure(
        "planner, two threads", f"{two / 160:.3f} ms a round", f"{one / two:.2f} × one thread"
    )
