"""The targets and the loss, over each position's listed moves only.

These are kernels because four outputs in five are illegal. In torch, masking all 300 takes longer
than the network does. `tests/ai/test_dqn_learning.py` checks the gradient against torch's own.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ai.core.weights import Floats
from ai.dqn.batches import Integers, Moves
from tilegame.jit.compiler import kernel
from tilegame.jit.markers import jitable


@kernel
def add_future(targets: Floats, moves: Moves, looked_at: Integers, futures: Floats) -> None:
    """Turn rewards into targets: r + γ·max Q(s'), where `futures` holds the second term.

    It is known only for the moves that were looked at. The others take the mean of those.
    """
    for row in range(len(targets)):
        known = min(moves.counts[row], looked_at.shape[1])
        usual = np.float32(sum(futures[row, :known]) / known)
        for output in moves.outputs[row, : moves.counts[row]]:
            targets[row, output] += usual
        for column in range(known):
            targets[row, looked_at[row, column]] += futures[row, column] - usual


@jitable
def _softmax(
    values: Floats, outputs: NDArray[np.uint16], sharpness: np.float32, shares: Floats
) -> None:
    highest, total = values[outputs[0]], np.float32(0)
    for output in outputs:
        highest = max(highest, values[output])
    for index in range(len(outputs)):
        shares[index] = math.exp((values[outputs[index]] - highest) * sharpness)
        total += shares[index]
    for index in range(len(outputs)):
        shares[index] /= total


@kernel
def loss_and_gradient(
    q: Floats,
    targets: Floats,
    moves: Moves,
    emphasis: NDArray[np.float64],
    ranking: float,
    temperature: float,
    gradient: Floats,
    scratch: Floats,
) -> float:
    """The positions' losses times their `emphasis`, summed. The slopes are added to `gradient`.

    A position's loss has two terms. The Huber loss of Q - target, averaged over its moves, is
    Q-learning's. The cross-entropy between the softmaxes of the targets and of the Q-values
    spends the network's effort on the few best moves, where an error changes what is played.
    """
    loss, sharpness = 0.0, np.float32(1 / temperature)
    believed, wanted = scratch[0], scratch[1]
    for row in range(len(q)):
        outputs = moves.outputs[row, : moves.counts[row]]
        share, weight = emphasis[row] / len(outputs), emphasis[row] * ranking
        for output in outputs:
            error = q[row, output] - targets[row, output]
            clipped = max(-1.0, min(1.0, error))
            loss += share * clipped * (error - clipped / 2)
            gradient[row, output] += share * clipped
        if ranking:
            _softmax(q[row], outputs, sharpness, believed)
            _softmax(targets[row], outputs, sharpness, wanted)
            favourite, gap = 0, 0.0
            for index in range(len(outputs)):
                slope = believed[index] - wanted[index]
                gradient[row, outputs[index]] += weight * sharpness * slope
                gap -= wanted[index] * q[row, outputs[index]]
                favourite = index if believed[index] > believed[favourite] else favourite
            # -Σ wanted·log(believed), with a single logarithm.
            gap += q[row, outputs[favourite]]
            loss += weight * (sharpness * gap - math.log(believed[favourite]))
    return loss
