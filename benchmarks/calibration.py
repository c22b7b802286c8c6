"""Whether the coach's risk is what then happens: `python -m benchmarks.calibration`."""

from bisect import bisect
from functools import reduce
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import ai
from ai.analysis.coach import SoloCoach
from ai.analysis.risk import share_lost
from tilegame import Position, load_record
from tilegame.engine.deal import DEALS, Deal

PLAYERS = "random", "first-fit", "greedy", "heuristic", "level2", "dqn"
GAMES, ROUNDS, ROLLOUTS, SEED = 40, 30, 100, 2027
BANDS = 0, 0.003, 0.01, 0.02, 0.05, 0.1, 0.3, 0.6, 1


def said_and_happened(deal: Deal) -> list[list[tuple[float, float]]]:
    """By band. After each recorded move, the hand is finished by the coach and then played out."""
    coach, bands = SoloCoach(deal), [list[tuple[float, float]]() for _ in BANDS[1:]]
    agents = [ai.make_agent(name, "shipped" if name == "dqn" else None) for name in PLAYERS]
    with TemporaryDirectory() as folder:
        ai.compare(agents, GAMES, SEED, deal=deal, max_rounds=ROUNDS, record=folder)
        steps = [s for path in sorted(Path(folder).iterdir()) for s in load_record(path).steps()]
    for number, step in enumerate(steps):
        after = step.before.after(step.move)
        moves, complete, _, risk = coach.advise(after)
        if complete and risk:
            end = reduce(Position.after, moves, after)
            lost = share_lost(end.board, DEALS.index(deal), number, ROLLOUTS)
            bands[bisect(BANDS, risk) - 1].append((risk, lost))
    return bands


def main() -> None:
    print("| Risk |", " | ".join(f"{deal}: moves | said | happened" for deal in DEALS), "|")
    for (low, high), *by_deal in zip(pairwise(BANDS), *map(said_and_happened, DEALS), strict=True):
        cells = [f"{100 * low:g}% to {100 * high:g}%"]
        for pairs in by_deal:
            cells += [f"{len(pairs):,}", *(f"{fmean(x):.3%}" for x in zip(*pairs, strict=True))]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
