"""Whether the coach's risk is what then happens: `python -m benchmarks.calibration`."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import ai
from ai.agent import play_game
from ai.analysis.coach import SoloCoach
from ai.analysis.risk import share_lost
from tilegame import Position, load_record
from tilegame.engine.deal import DEALS, Deal, Dealer
from tilegame.engine.game import dealt
from tilegame.engine.rng import game_seed

PLAYERS = "random", "first-fit", "greedy", "heuristic", "level2", "dqn"
GAMES = 40
ROUNDS = 30
ROLLOUTS = 100
WHOLE_GAMES = 1_000
ROUNDS_AHEAD = 5
SEED = 2027
BANDS = 0, 0.003, 0.01, 0.02, 0.05, 0.1, 0.3, 0.6, 1


class Forecast(NamedTuple):
    said: float
    happened: float


def played_out(deal: Deal) -> Iterator[Forecast]:
    """After each recorded move, the hand is finished by the coach and then played out."""
    coach = SoloCoach(deal)
    agents = [ai.make_agent(name, "shipped" if name == "dqn" else None) for name in PLAYERS]
    with TemporaryDirectory() as folder:
        ai.compare(agents, GAMES, SEED, deal=deal, max_rounds=ROUNDS, record=folder)
        games = [load_record(path) for path in sorted(Path(folder).iterdir())]
    steps = [step for game in games for step in game.steps()]
    for number, step in enumerate(steps):
        after = step.before.after(step.move)
        advice = coach.advise(after)
        if advice.complete and advice.risk:
            end = reduce(Position.after, advice.moves, after)
            yield Forecast(advice.risk, share_lost(end.board, DEALS.index(deal), number, ROLLOUTS))


def in_whole_games(pieces_held: int) -> Iterator[Forecast]:
    """The heuristic's own games, in which it also finishes the hand that it is holding."""
    coach = SoloCoach("classic")
    agent = ai.make_agent("heuristic")
    for number in range(WHOLE_GAMES):
        dealer = Dealer("classic", game_seed(SEED, number))
        steps = list(play_game(agent, dealer, dealt(dealer)))
        lost_in = steps[-1].after.round
        for step in steps:
            after = step.before.after(step.move)
            if sum(piece is not None for piece in after.pieces) != pieces_held:
                continue
            advice = coach.advise(after)
            if advice.complete and advice.risk:
                yield Forecast(advice.risk, lost_in <= after.round + ROUNDS_AHEAD)


def print_table(title: str, forecasts: Iterable[Forecast]) -> None:
    bands: list[list[Forecast]] = [[] for _ in BANDS[1:]]
    for forecast in forecasts:
        bands[bisect(BANDS, forecast.said) - 1].append(forecast)
    print(f"{title}\n| Risk | Moves | Said | Happened |")
    for (low, high), band in zip(pairwise(BANDS), bands, strict=True):
        said = fmean(forecast.said for forecast in band)
        happened = fmean(forecast.happened for forecast in band)
        print(f"| {low:.1%} to {high:.1%} | {len(band):,} | {said:.3%} | {happened:.3%} |")


def main() -> None:
    print_table("Whole games, at the end of a hand", in_whole_games(0))
    print_table("Whole games, with two pieces in hand", in_whole_games(2))
    for deal in DEALS:
        print_table(f"Played out, {deal}", played_out(deal))


if __name__ == "__main__":
    main()
