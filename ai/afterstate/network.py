"""The networks that rate an afterstate. `inference` has their compiled twin, which plays."""

import torch
from torch import Tensor, nn

from ai.afterstate.inputs import DUEL_CONTEXT, FULL_LINE, LINE_PATTERNS
from ai.core.observation import USUAL_FILL
from tilegame.engine.bitboard import CELL_COUNT, SIZE

_WINDOWS_ACROSS = SIZE - 2


def wired_layer(context: int, units: int) -> nn.Linear:
    """Each unit starts as the sum of one line, or as a random filter over 3×3 cells.

    With random weights, much of a short run would go on finding out which cells are neighbours.
    """
    layer = nn.Linear(CELL_COUNT + context, units)
    weights = torch.zeros(max(units, 2 * SIZE), SIZE, SIZE)
    for line in range(SIZE):
        weights[line, line, :] = 0.3
        weights[SIZE + line, :, line] = 0.3
    for window, unit in enumerate(range(2 * SIZE, units)):
        row, col = divmod(window % _WINDOWS_ACROSS**2, _WINDOWS_ACROSS)
        weights[unit, row : row + 3, col : col + 3] = 0.4 * torch.randn(3, 3)
    with torch.no_grad():
        layer.weight[:, :CELL_COUNT] = weights[:units].flatten(1)
    return layer


class SoloNetwork(nn.Module):
    """From the 100 cells to the log of the board's risk."""

    def __init__(self, first: int, second: int) -> None:
        super().__init__()
        self.first = wired_layer(0, first)
        self.second = nn.Linear(first, second)
        self.last = nn.Linear(second, 1)
        nn.init.constant_(self.last.bias, -3)  # a risk of 5%

    def forward(self, cells: Tensor) -> Tensor:
        patterns = self.first(cells - USUAL_FILL).relu().square()
        log_risk: Tensor = self.last(self.second(patterns).relu())
        return log_risk.squeeze(1)


class DuelNetwork(nn.Module):
    """From the cells and both hands to what the player who has just moved will gain from here."""

    def __init__(self, first: int, second: int, filters: int) -> None:
        super().__init__()
        self.first = wired_layer(DUEL_CONTEXT, first)
        self.lines = nn.Embedding(LINE_PATTERNS, filters)
        with torch.no_grad():  # each filter starts as a random sum over the line's cells
            cells = (torch.arange(LINE_PATTERNS)[:, None] >> torch.arange(SIZE)) & 1
            self.lines.weight[:] = nn.Linear(SIZE, filters, bias=False)(cells - USUAL_FILL)
        self.pairs = nn.Embedding(LINE_PATTERNS, filters)
        nn.init.zeros_(self.pairs.weight)
        self.line_biases = nn.Linear(DUEL_CONTEXT, 2 * filters)
        self.second = nn.Linear(first + filters + DUEL_CONTEXT, second)
        self.last = nn.Linear(second, 1)

    def forward(self, inputs: Tensor) -> Tensor:
        cells = inputs[:, :CELL_COUNT]
        context = inputs[:, CELL_COUNT:]
        patterns = self.first(torch.cat([cells - USUAL_FILL, context], dim=1)).relu().square()

        # All 20 lines share one set of filters, and the hands shift each filter's threshold.
        # So one filter can learn that a certain piece completes a line, wherever that line is.
        rows = cells.view(-1, SIZE, SIZE)
        bit_values = 2 ** torch.arange(SIZE, device=inputs.device)
        lines = (torch.stack([rows, rows.mT], dim=1) * bit_values).sum(dim=3).long()
        biases = self.line_biases(context).view(len(inputs), 2, 1, -1)
        filtered = self.lines(lines).add_(biases)

        # A thick piece needs room in the next line too, so a filter also sees the union with each.
        walled = nn.functional.pad(lines, (1, 1), value=FULL_LINE)
        pairs = self.pairs(walled[:, :, :-1] | walled[:, :, 1:])
        filtered.add_(pairs[:, :, :-1]).add_(pairs[:, :, 1:])
        threats = filtered.relu_().sum(dim=(1, 2))

        hidden = self.second(torch.cat([patterns, threats, context], dim=1)).relu()
        value: Tensor = self.last(hidden)
        return value.squeeze(1)
