"""Learn to rate the board after each move, from losing alone: python examples/afterstate_td.py

The network gives a board's log risk. Its temporal-difference target looks one piece ahead: a piece
that does not fit is a loss, and any other goes to the afterstate of least risk.
"""

import argparse
import random
from statistics import fmean

import torch
from torch import Tensor, nn

import ai
from tilegame import PIECES, Position

GAMES, BATCH, UPDATES_A_STEP = 32, 256, 4
DISCOUNT, EPSILON, LEARNING_RATE = 0.9, 0.03, 0.0002
SIZE_CREDIT = 0.15  # hand-written help: in a real hand of three, large pieces go first
CHANCES = torch.tensor([piece.classic_weight for piece in PIECES]) / 42


class RiskNetwork(nn.Module):
    """100 → 128 → 32 → 1. It is also an agent, since it has `choose`."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(100, 128)
        self.second = nn.Linear(128, 32)
        self.last = nn.Linear(32, 1)
        # More hand-written help: each unit starts as a random 3×3 filter, or as a line's sum.
        weights = torch.zeros(128, 10, 10)
        for unit in range(108):
            row, col = divmod(unit % 64, 8)
            weights[unit, row : row + 3, col : col + 3] = 0.4 * torch.randn(3, 3)
        for line in range(10):
            weights[108 + line, line, :] = weights[118 + line, :, line] = 0.3
        self.first.weight.data = weights.view(128, 100)

    def forward(self, boards: Tensor) -> Tensor:
        hidden = self.first(boards - 0.35).relu().square()
        log_risk: Tensor = self.last(self.second(hidden).relu()).squeeze(1) - 3
        return log_risk

    @torch.no_grad()
    def choose(self, position: Position) -> int:
        after = ai.afterstates(position)
        sizes = torch.tensor([piece.size if piece else 0 for piece in position.pieces])
        cost = self(torch.from_numpy(after.boards)) - SIZE_CREDIT * sizes[after.actions // 100]
        return int(after.actions[cost.argmin()])


@torch.no_grad()
def play_one_piece(network: RiskNetwork, games: list[Position]) -> Tensor:
    """Move each game on by a random piece. Returns the target of each board as it was."""
    options = [game.with_hand([piece]) for game in games for piece in PIECES]
    after = ai.afterstates(options)
    origins, boards = torch.from_numpy(after.origins), torch.from_numpy(after.boards)
    parts = torch.split(boards, 1024)  # so that each fits the processor's cache
    risk = torch.cat([network(part) for part in parts]).exp()
    discounted = DISCOUNT * risk.clamp(max=1)
    least = torch.ones(len(options)).scatter_reduce(0, origins, discounted, "amin")

    starts = origins.bincount(minlength=len(options)).cumsum(0).tolist()
    for game, piece in enumerate(CHANCES.multinomial(len(games), replacement=True).tolist()):
        option = game * len(PIECES) + piece
        moves = range(starts[option - 1] if option else 0, starts[option])
        if not moves:
            games[game] = Position()
            continue
        best = moves[risk[moves.start : moves.stop].argmin()]
        move = random.choice(moves) if random.random() < EPSILON else best
        games[game] = options[option].after(after.actions[move])
    return (least.view(len(games), -1) @ CHANCES).log()


def train(steps: int, seed: int) -> RiskNetwork:
    random.seed(seed)
    torch.manual_seed(seed)
    network, games = RiskNetwork(), [Position()] * GAMES
    optimiser = torch.optim.RMSprop(network.parameters(), momentum=0.9, foreach=True)
    boards, targets = torch.zeros(steps, GAMES, 100), torch.zeros(steps, GAMES)
    for step in range(steps):
        boards[step] = torch.stack([torch.from_numpy(ai.observation(g)[:100]) for g in games])
        targets[step] = play_one_piece(network, games)
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(step / 50, 1 - step / steps)
        for _ in range(UPDATES_A_STEP):
            # Older targets came from a worse network, so only the newest quarter is replayed.
            sample = (
                torch.randint(3 * step // 4, step + 1, (BATCH,)),
                torch.randint(GAMES, (BATCH,)),
            )
            batch = boards[sample].view(BATCH, 10, 10).rot90(random.randrange(4), (1, 2))
            batch = batch.mT if random.random() < 0.5 else batch
            loss = nn.functional.huber_loss(network(batch.flatten(1)), targets[sample])
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
        if __name__ == "__main__" and step % 50 == 0:
            print(f"step {step:,} of {steps:,}: loss {loss:.4f}", flush=True)
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for name, default in (("--steps", 16_000), ("--seed", 1), ("--games", 40)):
        parser.add_argument(name, type=int, default=default)
    arguments = parser.parse_args()
    torch.set_float32_matmul_precision("medium")
    torch.set_flush_denormal(True)  # RMSprop's averages decay into numbers that are very slow
    agent, scores = train(arguments.steps, arguments.seed), []
    torch.set_num_threads(1)  # one position's afterstates are too few to share out
    for game in range(arguments.games):
        scores.append(ai.evaluate(agent, 1, seed=2027 + game).points)
        print(f"game {game + 1}: {scores[-1]:,} points, mean {fmean(scores):,.0f}", flush=True)
