import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import ai
from ai.core.features import tidiness_reward
from tests.helpers import played
from tilegame import TilegameError

ENV = "ai.env:tilegame/TenTen-v0"


def test_gymnasium_accepts_it():
    check_env(gymnasium.make(ENV, render_mode="ansi").unwrapped)


def test_it_plays_the_same_game_as_the_engine():
    env = gymnasium.make(ENV, render_mode="ansi")
    observation, info = env.reset(seed=6)
    for step in played("greedy", 6).steps():
        legal = [move.action for move in step.before.legal_moves()]
        assert np.flatnonzero(info["action_mask"]).tolist() == legal
        assert np.flatnonzero(env.action_masks()).tolist() == legal
        assert "".join(".#"[int(cell)] for cell in observation[:100]) == "".join(step.before.rows)
        assert env.unwrapped.position[:4] == step.before[:4]
        assert (ai.observation(step.before) == observation).all()
        assert (ai.action_mask(step.before) == info["action_mask"]).all()
        assert env.render().splitlines()[:10] == step.before.rows
        observation, reward, ended, cut_short, info = env.step(step.move.action)
        assert (reward, ended, cut_short) == (step.points, step.after.over, False)
        assert observation in env.observation_space and not info["illegal_action"]


@pytest.mark.parametrize("action", [None, -1, 300, 10**12])
def test_an_illegal_action_changes_nothing_and_ends_the_episode(action):
    env = gymnasium.make(ENV)
    before, info = env.reset(seed=3)
    after, reward, ended, _, info = env.step(
        info["action_mask"].argmin() if action is None else action
    )
    assert (after == before).all() and (reward, ended, info["illegal_action"]) == (0, True, True)


def plain(value):
    """Without the types of arrays, which the two environments are free to choose."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple) or (isinstance(value, np.ndarray) and value.dtype == object):
        return [plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("limit", [None, 7])
def test_the_vector_env_does_what_gymnasiums_own_does(mode, limit):
    options = {"deal": "uniform", "max_episode_steps": limit}
    rng = np.random.default_rng(0)
    ours = gymnasium.make_vec(ENV, 3, autoreset_mode=mode, **options)
    theirs = SyncVectorEnv([lambda: gymnasium.make(ENV, **options)] * 3, autoreset_mode=mode)

    def both(call):
        result = plain(call(ours))
        assert result == plain(call(theirs))
        return result

    both(lambda env: env.reset(seed=10))
    both(lambda env: env.reset(seed=[1, None, 5]))
    endings = 0
    for step in range(120):
        actions = (ours.action_masks() * rng.random((3, 300))).argmax(axis=1)
        actions[0] = 299 if step % 50 == 49 else actions[0]
        _, _, ended, cut, _ = both(lambda env, actions=actions: env.step(actions))
        done = np.logical_or(ended, cut)
        endings += done.sum()
        if (done.any() and mode == AutoresetMode.DISABLED) or step % 31 == 30:
            chosen = done | [False, True, False]
            both(lambda env, chosen=chosen: env.reset(options={"reset_mask": chosen.copy()}))
    assert endings > 8


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("count", [None, 2])
def test_a_copy_plays_on_as_the_original_does(twin_of, count):
    env = gymnasium.make_vec(ENV, count) if count else gymnasium.make(ENV)
    _, info = env.reset(seed=1)
    twin = twin_of(env)
    ended = False
    while not np.any(ended):
        action = info["action_mask"].argmax(axis=-1)
        *_, ended, _, info = result = env.step(action)
        assert plain(twin.step(action)) == plain(result)
    assert np.all(info["score"] > 50)


def test_what_it_hands_out_is_not_its_own_state():
    env = gymnasium.make_vec(ENV, 2)
    _, info = env.reset(seed=1)
    actions = info["action_mask"].argmax(axis=1)
    info["action_mask"][:] = 0
    assert env.action_masks().any() and env.step(actions)[1].all()


def test_wrong_options_are_refused():
    with pytest.raises(ValueError, match="expected 2 seeds"):
        gymnasium.make_vec(ENV, 2).reset(seed=[1])
    for env in (gymnasium.make(ENV), gymnasium.make_vec(ENV, 2)):
        with pytest.raises(TilegameError, match="boards"):
            env.reset(options={"boards": []})


def test_it_starts_from_a_given_position_with_the_shaped_reward_and_draws_it():
    env = gymnasium.make(ENV, reward="tidiness", render_mode="rgb_array")
    env.reset(options={"board": ["########..", *["." * 10] * 9], "hand": ["h2", "dot"]})
    start = env.unwrapped.position
    before = env.render()
    assert list(map(str, start.pieces)) == ["h2", "dot", "None"]
    assert env.step(8)[1] == pytest.approx(tidiness_reward(start.board, start.piece(0).id, (0, 0)))
    assert before.dtype == np.uint8 and before.shape[2] == 3 and (before != env.render()).any()


def test_call_and_get_attr_reach_each_game():
    ours = gymnasium.make_vec("ai.env:tilegame/TenTen-v0", 3)
    theirs = gymnasium.make_vec("ai.env:tilegame/TenTen-v0", 3, vectorization_mode="sync")
    for envs in (ours, theirs):
        envs.reset(seed=4)
        envs.step(np.zeros(3, np.int64))
    assert ours.get_attr("position") == theirs.get_attr("position")
    np.testing.assert_array_equal(ours.call("action_masks"), theirs.call("action_masks"))
