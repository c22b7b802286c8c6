import numpy as np
import pytest
import torch
from ai.dqn.buffer import SAMPLE, ReplayBuffer
from ai.dqn.learner import Learner
from ai.dqn.loss import loss_and_gradient

from ai.core.observation import PIECE_CODES
from ai.core.weights import shipped_model
from ai.dqn import batches
from ai.dqn.agent import DqnAgent, load_model
from ai.dqn.canonical import Canonicalisation, canonicalise
from ai.dqn.settings import DqnSettings
from ai.evaluation.runner import EvalConfig, mean_score
from ai.registry import build_agent
from tests.helpers import hand, played, position
from tilegame.engine.position import Position
from tilegame.engine.rules import pack_hand, piece_in
from tilegame.engine.symmetry import transform_board, transform_piece

PLAIN = {"sort_hand": False, "turn_board": False, "centre_outputs": False}


def learner(**changes):
    torch.set_num_threads(1)
    settings = {"seed": 1, "batch": 128, "games": 64, "buffer": 8_192} | changes
    return Learner(DqnSettings(**settings), torch.device("cpu"))


def samples_of(positions, next_hand=hand("dot", "dot", "dot")):  # noqa: B008
    return np.array([(*p.board, p.hand, 0, next_hand) for p in positions], SAMPLE)


@pytest.fixture(scope="module")
def positions():
    return [step.before for step in played("greedy", 1).steps()]


def test_the_shipped_network_has_the_stated_shape_and_strength():
    arrays = load_model(shipped_model("dqn")).arrays
    shapes = [arrays[f"{layer}.weight"].shape for layer in ("first", "second", "last")]
    assert shapes == [(128, 109), (128, 128), (300, 128)]
    assert mean_score(build_agent("dqn"), EvalConfig(seed=3, games=600)) > 1_600


def test_all_pieces_and_the_empty_slot_encode_differently():
    for codes in (PIECE_CODES, *load_model(shipped_model("dqn")).arrays["piece_codes"]):
        assert len(np.unique(codes, axis=0)) == 20


@pytest.mark.parametrize("changes", [{}, PLAIN, {"hidden": (40, 200)}])
def test_the_player_computes_what_torch_does(positions, changes):
    student = learner(**changes)
    agent = DqnAgent(student.online.export(student.view))
    for real in positions:
        seen = Position(*canonicalise(student.view, real.board, real.hand)[:2])
        cells, pieces, moves = batches.encode(samples_of([seen]), student.view)
        q = student.online(torch.from_numpy(cells), torch.from_numpy(pieces))[0].detach().numpy()
        values = agent.q_values(real)
        assert values[agent.choose(real)] == pytest.approx(
            q[moves.outputs[0, : moves.counts[0]]].max(), abs=1e-5
        )
        assert {(real.piece(m.slot), m.cell) for m in values} == {
            (real.piece(m.slot), m.cell) for m in real.legal_moves()
        }


def test_turned_and_reordered_positions_look_alike(positions):
    view, alike = Canonicalisation(True, True, True), 0
    for real in positions:
        looks = set()
        for turn in range(8):
            pieces = [
                transform_piece(turn, piece_in(real.hand, (slot + turn) % 3)) for slot in range(3)
            ]
            looks.add(canonicalise(view, transform_board(turn, real.board), pack_hand(*pieces))[:2])
        alike += len(looks) == 1
    assert alike > 0.9 * len(positions)  # a board that is in balance has no one standard turn


def test_the_loss_and_its_gradient_are_torchs(positions):
    _, _, moves = batches.encode(samples_of(positions), Canonicalisation(False, False, False))
    torch.manual_seed(0)
    q, targets = (
        torch.randn(len(positions), 300, requires_grad=True),
        torch.randn(len(positions), 300),
    )
    expected, emphasis = 0, np.linspace(0.2, 2, len(positions))
    for row, real in enumerate(positions):
        legal = [move.action for move in real.legal_moves()]
        mine, wanted = q[row, legal], targets[row, legal]
        ranking = torch.nn.functional.cross_entropy(mine / 0.5, (wanted / 0.5).softmax(0))
        expected += emphasis[row] * (torch.nn.functional.huber_loss(mine, wanted) + 0.7 * ranking)
    expected.backward()
    gradient, scratch = np.zeros(q.shape, np.float32), np.zeros((2, 300), np.float32)
    loss = loss_and_gradient(
        q.detach().numpy(), targets.numpy(), moves, emphasis, 0.7, 0.5, gradient, scratch
    )
    assert loss == pytest.approx(expected.item(), rel=1e-4)
    np.testing.assert_allclose(gradient, q.grad.numpy(), atol=1e-5)


@pytest.mark.parametrize(("mask", "future"), [(True, 2), (False, 50)])
def test_targets_bootstrap_from_legal_moves_and_not_past_a_loss(mask, future):
    student = learner(**PLAIN, reward="points", gamma=0.5, mask_target=mask, lookahead=8)
    student.target.last.weight.zero_()
    student.target.last.bias.fill_(2)[299] = 50  # a bar never fits in the last cell
    start = position([".#########", *[".#" * 5, "#." * 5] * 4, ".#" * 5], "dot", "h5")
    batch = samples_of([start])
    targets = student.targets(batch, batches.encode(batch, student.view)[2])[0]
    assert targets[0] == pytest.approx(11 / 30 + 0.5 * future)  # clears the row, so h5 fits
    assert targets[10] == pytest.approx(1 / 30, abs=1e-5)  # loses


def test_the_tidiness_reward_counts_edges_cleared_cells_and_size():
    student = learner(**PLAIN, gamma=0, size_credit=2)
    batch = samples_of([position(["########..", *["." * 10] * 9], "h2")])
    targets = student.targets(batch, batches.encode(batch, student.view)[2])[0]
    assert targets[8] == pytest.approx((0 + 1.5 * 10 + 2 * 2) / 30)  # clears the row
    assert targets[54] == pytest.approx((-6 + 2 * 2) / 30)  # out in the open


def test_exploration_tries_every_legal_move_and_no_other(positions):
    student, start = learner(**PLAIN), positions[-4]
    games = samples_of([start] * 2_000)
    student.play(games, 1.0, seed=1)
    assert set(games["output"]) == {move.action for move in start.legal_moves()}


def test_the_buffer_keeps_the_newest_samples():
    buffer = ReplayBuffer(5)
    for first in (0, 4):
        buffer.add(np.array([(0, 0, 1, n, 0) for n in range(first, first + 4)], SAMPLE))
    assert set(buffer.draw(200, np.random.default_rng(0))["output"]) == {3, 4, 5, 6, 7}
    assert buffer.newest(2)["output"].tolist() == [6, 7]


def test_a_short_run_clearly_beats_random():
    student, config = learner(), EvalConfig(seed=5, games=500)
    untrained = mean_score(DqnAgent(student.online.export(student.view)), config)
    for step in range(500):
        student.update(step, step / 500)
    trained = mean_score(DqnAgent(student.online.export(student.view)), config)
    assert trained > 3 * mean_score(build_agent("random"), config) and trained > 1.5 * untrained
