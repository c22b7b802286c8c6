"""How fast the Python API, the duel's AI and the coach are."""

import tempfile
from collections.abc import Iterator
from statistics import fmean

import ai
from ai.analysis.puzzles import puzzle
from ai.analysis.review import Review, new_coach
from benchmarks.kernels import Figure, played_game, seconds
from tilegame import Game, Move, Position
from tilegame.modes.duel import DuelSession
from tilegame.modes.session import Session
from tilegame.modes.solo import Solo, new_dealer
from tilegame.modes.versus import HUMAN, Opponent


class Corner:
    """The manual's example."""

    def choose(self, position: Position) -> Move:
        def worth(move: Move) -> tuple[int, int]:
            return position.after(move).score, -(move.row + move.col)

        return max(position.legal_moves(), key=worth)


def _rate(agent: object, games: int, record: str | None = None) -> float:
    result = ai.evaluate(agent, games, threads=1, record=record)
    return result.moves / result.seconds


def _duel_move_times(duels: int) -> list[float]:
    agent = ai.make_agent("level8", mode="duel")
    times = []
    agent.prepare()
    for seed in range(duels):
        duel = Game(seed, mode="duel")
        while not duel.over:
            times.append(seconds(lambda: duel.play(agent.choose(duel.position))))  # noqa: B023
    return times


def _long_duel(moves: int) -> Session:
    session = DuelSession(new_dealer("classic", 2027, moves), Opponent(HUMAN))
    agent = ai.make_agent("level3", mode="duel")
    while len(session.game.actions) < moves:
        session.play(agent.choose(session.position(session.current_player or 0)))
    return session


def _review_time(session: Session) -> str:
    new_coach(session).verdict(next(session.game.steps()))
    return f"{seconds(Review(session, in_play=False).judge_all):.2f} s"


def figures() -> Iterator[Figure]:
    game = played_game("heuristic", 1_000)
    positions = [step.before for step in game.steps()]
    boards = len(ai.afterstates(positions).actions)
    took = seconds(lambda: [len(ai.afterstates(positions)) for _ in range(200)]) / 200
    yield Figure("ai.afterstates, 1,000 positions a call", f"{boards / took:,.0f} boards/s")
    yield Figure("the manual's Corner agent", f"{_rate(Corner(), 200):,.0f} moves/s")

    with tempfile.TemporaryDirectory() as folder:
        for name, games in (("heuristic", 2_000), ("dqn", 30)):
            bulk = _rate(name, games)
            recorded = _rate(name, games, folder)
            slower = f"{bulk / recorded:.1f} × slower than without"
            yield Figure(f"eval --agent {name} --record", f"{recorded:,.0f} moves/s", slower)
    bandit = _rate("bandit", 100)
    yield Figure(
        "eval --agent bandit", f"{bandit:,.0f} moves/s", f"{bulk / bandit:.1f} × slower than dqn"
    )

    solo = ai.evaluate("afterstate", 30, deal="uniform", threads=1)
    yield Figure("eval --agent afterstate", f"{solo.moves / solo.seconds:,.0f} moves/s")
    duels, _ = ai.compare(["afterstate", "level5"], 500, mode="duel", threads=1)
    yield Figure("the same in duels", f"{duels.moves / duels.seconds:,.0f} moves/s")

    times = _duel_move_times(20)
    yield Figure(
        "level8 in a duel", f"{1000 * fmean(times):.0f} ms a move", f"at worst {max(times):.2f} s"
    )
    yield Figure("review of 1,000 solo moves", _review_time(Solo(game)))
    yield Figure("review of 1,000 duel moves", _review_time(_long_duel(1_000)))
    puzzle(1)
    times = [seconds(lambda: puzzle(number)) for number in range(1, 301)]  # noqa: B023
    yield Figure(
        "making a puzzle", f"{1000 * fmean(times):.0f} ms", f"at worst {max(times):.2f} s in 300"
    )
