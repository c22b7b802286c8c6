"""A dueling DQN (Wang et al., 2016): tilegame train --agent examples/dueling.py:Dueling"""

from torch import Tensor, nn

import ai


class DuelingNetwork(nn.Module):
    """Q(s, a) is the value of s, plus how much better a is than the average action."""

    def __init__(self, first: int, second: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Linear(109, first), nn.ReLU(), nn.Linear(first, second), nn.ReLU()
        )
        self.value = nn.Linear(second, 1)
        self.advantages = nn.Linear(second, 300)

    def forward(self, states: Tensor) -> Tensor:
        features = self.body(states)
        advantages = self.advantages(features)
        q_values: Tensor = self.value(features) + advantages - advantages.mean(dim=1, keepdim=True)
        return q_values


class Dueling(ai.TextbookLearner):
    def make_network(self) -> nn.Module:
        return DuelingNetwork(*self.settings.hidden)
