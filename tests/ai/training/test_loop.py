import pytest

from ai.training import loop, runs
from ai.training.run_folder import RunFolder
from ai.training.settings import Settings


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
