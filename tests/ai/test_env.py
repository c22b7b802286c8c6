import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from tests.helpers import played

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


def test_the_vector_env_matches_single_ones_and_resets_on_the_next_step():
    many, one = gymnasium.make_vec(ENV, 3, deal="uniform"), gymnasium.make(ENV, deal="uniform")
    (observations, infos), (observation, _), ended = many.reset(seed=10), one.reset(seed=12), False
    while not ended:
        assert (observations[2] == observation).all()
        actions = infos["action_mask"].argmax(axis=1)
        observations, rewards, endings, _, infos = many.step(actions)
        observation, reward, ended, _, _ = one.step(actions[2])
        assert (rewards[2], endings[2]) == (reward, ended)
    observations, rewards, endings, _, infos = many.step(actions)
    assert (rewards[2], endings[2], observations[2, :100].sum()) == (0, False, 0)
    assert many.action_masks()[2].any()
    with pytest.raises(ValueError, match="expected 3 actions"):
        many.step([0])
