"""The Q-network: 109 inputs, two hidden layers, and one output for each of the 300 actions."""

import torch
from torch import Tensor, nn

from ai.core.observation import INPUTS, PIECE_CODES
from ai.core.weights import Weights
from ai.dqn.agent import KIND
from ai.dqn.canonical import Canonicalisation
from ai.dqn.settings import DqnSettings
from tilegame.engine.bitboard import CELL_COUNT, SIZE
from tilegame.engine.pieces import PIECE_IDS
from tilegame.engine.rules import ACTIONS, SLOTS

# Inputs that average zero train faster, and about this share of the cells is filled.
_USUAL_FILL = 0.35


class QNetwork(nn.Module):
    slot_starts: Tensor

    def __init__(self, settings: DqnSettings, generator: torch.Generator) -> None:
        super().__init__()
        first, second = settings.hidden
        codes = 2 * (torch.tensor(PIECE_CODES).repeat(SLOTS, 1) - 0.4)
        self.piece_codes = nn.Parameter(codes, requires_grad=settings.learn_piece_codes)
        self.register_buffer("slot_starts", PIECE_IDS * torch.arange(SLOTS), persistent=False)
        self.first = nn.Linear(INPUTS, first)
        self.second = nn.Linear(first, second)
        self.last = nn.Linear(second, ACTIONS)
        with torch.no_grad():
            for layer in self.layers:
                bound = layer.in_features**-0.5
                layer.weight.uniform_(-bound, bound, generator=generator)
                layer.bias.uniform_(-bound, bound, generator=generator)
            if settings.wired_start:
                self._wire()

    @property
    def layers(self) -> tuple[nn.Linear, ...]:
        return self.first, self.second, self.last

    def forward(self, cells: Tensor, pieces: Tensor) -> Tensor:
        codes = nn.functional.embedding(pieces + self.slot_starts, self.piece_codes)
        inputs = torch.cat([cells - _USUAL_FILL, codes.flatten(1)], dim=1)
        hidden = self.second(self.first(inputs).relu_()).relu_()
        q: Tensor = self.last(hidden)
        return q

    def _wire(self) -> None:
        """Pass each cell, and how full each line is, straight through both hidden layers.

        Random weights scramble the board, and much of a short run goes on unscrambling it. This
        says nothing about how to play: the last layer starts as noise.
        """
        cells = torch.eye(CELL_COUNT)
        grid = cells.view(SIZE, SIZE, CELL_COUNT)
        units = torch.cat([cells, 0.3 * grid.sum(1), 0.3 * grid.sum(0)])[: self.first.out_features]
        for weights in (self.first.weight[:, :CELL_COUNT], self.second.weight, self.last.weight):
            weights *= 0.3
        self.first.weight[: len(units), :CELL_COUNT] += units
        self.second.weight += torch.eye(self.second.out_features, self.second.in_features)

    def export(self, view: Canonicalisation) -> Weights:
        """The network as a model that takes plain 0s and 1s, and plays without torch."""
        arrays = {name: array.cpu().numpy().copy() for name, array in self.state_dict().items()}
        arrays["first.bias"] -= _USUAL_FILL * arrays["first.weight"][:, :CELL_COUNT].sum(axis=1)
        arrays["piece_codes"] = arrays["piece_codes"].reshape(SLOTS, PIECE_IDS, -1)
        return Weights(KIND, arrays, view._asdict())
