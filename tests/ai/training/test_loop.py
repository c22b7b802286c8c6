import pytest

from ai.core.weights import load_weights
from ai.training import loop, runs
from ai.training.learner import Learner
from ai.training.run_folder import RunFolder
from ai.training.settings import Settings
from tilegame.engine.rng import FINAL_TEST, fold_in, game_seed


def test_time_stopped_or_asleep_does_not_count(monkeypatch):
    clock = {"monotonic": 0.0, "process_time": 0.0}
    for name in clock:
        monkeypatch.setattr(loop.time, name, lambda name=name: clock[name])
    stopwatch = loop.Stopwatch()
    clock.update(monotonic=0.01, process_time=0.018)
    assert stopwatch.lap() == 0.01
    clock.update(monotonic=600, process_time=0.028)
    assert stopwatch.lap() == pytest.approx(0.01)


def test_runs_in_folders_of_one_name_get_different_labels(tmp_path):
    for parent in ("a", "b"):
        RunFolder(tmp_path / parent / "run").save_settings("dqn", "dqv", Settings())
        runs.remember_run(tmp_path / parent / "run")
    paths = [run.path for run in runs.known_runs()]
    assert sorted(runs.run_label(path, paths) for path in paths) == ["a/run", "b/run"]


def test_an_empty_list_of_runs_does_not_block_the_dqn(home):
    home.mkdir()
    (home / "finished-dqn-runs.json").touch()
    assert runs.current_dqn() is None


class Scripted(Learner):
    """Its model is the number of updates so far, and `scores` says what each such model scores."""

    unsaved = ("scores", "seeds")

    def __init__(self, settings, device="cpu"):
        super().__init__(settings, device)
        self.updates = 0
        self.scores = {}
        self.seeds = []

    def update(self, step, progress, seed):
        self.updates += 1
        self.seeds.append(seed)
        return {}

    def choose(self, position):
        return position.legal_moves()[0]

    def validate(self, model, steps):
        return {"score": self.scores.get(int(model.arrays["updates"]), 1)}


@pytest.mark.parametrize(("best_score", "kept"), [(90, 4), (119, 4), (121, 2)])
def test_a_run_keeps_its_last_model_unless_the_best_is_clearly_better(tmp_path, best_score, kept):
    learner = Scripted(Settings(steps=4, seed=1))
    learner.scores = {2: best_score, 4: 100}
    folder = RunFolder(tmp_path)
    loop.Run(learner, folder).train()
    assert load_weights(folder.model, "learner model").arrays["updates"] == kept


def test_a_figure_that_only_some_steps_give_is_averaged_over_those(tmp_path):
    class Seldom(Scripted):
        def update(self, step, progress, seed):
            return {"loss": 1, "steps": 7} | ({"rare": 10} if step % 4 == 0 else {})

    run = loop.Run(Seldom(Settings(steps=200, seed=1)), RunFolder(tmp_path))
    run.train()
    rows = [row for row in run.progress.checks if "rare" in row]
    assert {(row["loss"], row["rare"], row["steps"]) for row in rows} == {(1, 10, 7)}


@pytest.mark.parametrize("seed", [0, 1, 2027])
def test_training_validation_and_published_games_have_no_seed_in_common(seed):
    def games_of(*series):
        return {game_seed(each, game) for each in series for game in range(3_000)}

    learner = Scripted(Settings(seed=seed))
    for step in range(3_000):
        loop.step_learner(learner, step, 0)
    groups = (
        games_of(learner.training_seed) | set(learner.seeds),
        games_of(learner.validation_seed),
        games_of(fold_in(seed, FINAL_TEST)),
        games_of(0, 1, 2027),
    )
    assert len(set().union(*groups)) == sum(map(len, groups))
