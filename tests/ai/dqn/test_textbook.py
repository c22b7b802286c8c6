from pathlib import Path

import pytest
import torch

import ai
from ai.dqn.agent import DqnAgent
from ai.dqn.settings import TextbookSettings
from ai.dqn.textbook import ReplayBuffer, Transition
from ai.dqn.trainer import TextbookTrainer
from tests.helpers import played


def trainer(**changes):
    torch.set_num_threads(1)
    return TextbookTrainer(TextbookSettings(seed=1, **changes))


@pytest.mark.parametrize(
    ("mask", "double", "future"), [(True, False, 3), (False, False, 50), (True, True, 2)]
)
def test_the_target_bootstraps_as_asked_and_not_past_a_loss(mask, double, future):
    learner = trainer(gamma=0.5, n_step=2, mask_target=mask, double=double).learner
    with torch.no_grad():
        for network, biases in ((learner.network, [9, 0, 0]), (learner.target_network, [2, 3, 50])):
            network[-1].weight.zero_()
            network[-1].bias.zero_()[:3] = torch.tensor(biases)
    legal, states = (torch.arange(300) < 2).repeat(2, 1), torch.zeros(2, 109)
    batch = Transition(states, None, torch.ones(2), states, torch.tensor([0.0, 1.0]), legal)
    assert learner.td_target(batch).tolist() == [1 + 0.25 * future, 1]


def test_n_step_returns_stop_at_the_end_of_a_game():
    buffer = ReplayBuffer(6, 1)
    for step in range(9):
        buffer.add(step, step, 1, step, 10.0**step, step == 4)
    settings = TextbookSettings(gamma=0.5, n_step=2, batch=9, replay=False)
    batch = buffer.sample(8, settings, torch.Generator())
    assert batch.action.tolist() == [6, 5, 4, 3] and batch.next_state[:, 0].tolist() == [8, 7, 6, 5]
    assert batch.reward.tolist() == [6e6, 6e5, 1e4, 6e3] and batch.done.tolist() == [0, 0, 1, 1]


def test_its_model_plays_as_its_network_does():
    made, start = trainer(hidden=(30,)), played("greedy", 1, 10).position
    q = made.learner.network(torch.from_numpy(ai.observation(start)))
    for move, value in DqnAgent(made.model()).q_values(start).items():
        assert value == pytest.approx(q[move.action].item(), abs=1e-5)


def test_a_reward_of_ones_own():
    Path("rewards.py").write_text("def filled(step): return 7")
    learner = trainer(reward="rewards:filled").learner
    learner.update(0, 0, 0)
    assert learner.buffer.rewards[0].unique().tolist() == [7]


def test_a_short_run_learns():
    made = trainer(reward="tidiness", gamma=0.5, n_step=1)
    untrained = ai.evaluate(DqnAgent(made.model()), 500).mean
    for step in range(1_500):
        made.step(step, step / 1_500)
    assert ai.evaluate(DqnAgent(made.model()), 500).mean > 1.4 * untrained
