"""torch's RMSprop without its `Optimizer` class, which takes two seconds to load the compiler."""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.rmsprop import rmsprop


class RMSprop:
    def __init__(self, parameters: Iterable[Tensor], momentum: float) -> None:
        self._momentum = momentum
        self.state = {
            weight: {
                "square_avg": torch.zeros_like(weight),
                "momentum_buffer": torch.zeros_like(weight),
                "step": torch.zeros(()),
            }
            for weight in parameters
        }

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        weights, kept = list(self.state), self.state.values()
        rmsprop(
            weights,
            [weight.grad for weight in weights if weight.grad is not None],
            square_avgs=[each["square_avg"] for each in kept],
            grad_avgs=[],
            momentum_buffer_list=[each["momentum_buffer"] for each in kept],
            state_steps=[each["step"] for each in kept],
            foreach=True,
            lr=learning_rate,
            alpha=0.99,
            eps=1e-8,
            weight_decay=0,
            momentum=self._momentum,
            centered=False,
        )
