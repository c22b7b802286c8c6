import io
import signal
from pathlib import Path

import pytest
import torch
from rich.console import Console

from ai.core.weights import load_weights
from ai.dqn.agent import load_model
from ai.dqn.settings import DqnSettings
from ai.dqn.trainer import DqnTrainer
from ai.planner.trainer import PlannerTrainer
from ai.training import loop as training
from ai.training.run_folder import RunFolder
from tilegame.cli.reports import training as train_session
from tilegame.cli.reports.dashboard import Dashboard

SMALL = "--batch", 32, "--games", 16, "--buffer", 128


@pytest.fixture(autouse=True)
def short_final_test(monkeypatch):
    monkeypatch.setattr(train_session, "_TEST_GAMES", 20)
    monkeypatch.setattr(train_session, "_TEST_ROUNDS", 200)


def at_step(monkeypatch, trainer, when, do):
    step = trainer.step

    def hooked(self, number, progress):
        if number == when:
            do(self)
        return step(self, number, progress)

    monkeypatch.setattr(trainer, "step", hooked)


def model_bytes(folder):
    return Path(folder, "model.safetensors").read_bytes()


def state_of(folder):
    arrays = load_weights(RunFolder(Path(folder)).checkpoint, "checkpoint").arrays
    return {name: array.tobytes() for name, array in arrays.items()}


def test_a_finished_run_is_complete_and_becomes_the_dqn(cli, home):
    def source(*more):
        return cli("eval", "--agent", "dqn", "--games", 1, "--json", *more).json[0]["source"]

    assert source() == "shipped model"
    for _ in range(2):
        ran = cli("train", "--steps", 5, *SMALL)
    assert "heuristic" in ran.out and "tilegame watch --agent dqn" in ran.out and "100%" in ran.out
    _, last = sorted((home / "runs").iterdir())
    assert {path.name for path in last.iterdir()} == {
        "settings.json",
        "metrics.csv",
        "curve.png",
        "model.safetensors",
        "checkpoint.safetensors",
    }
    assert source() == f"your run {last.name}" and source("--model", "shipped") == "shipped model"
    assert "is in use" in cli("train", "--out", last).err


@pytest.mark.parametrize(
    ("trainer", "options"),
    [(DqnTrainer, ("--steps", 24, *SMALL)), (PlannerTrainer, ("--agent", "planner", "--steps", 3))],
)
def test_a_run_stopped_by_ctrl_c_resumes_to_the_same_weights(cli, monkeypatch, trainer, options):
    assert cli("train", *options, "--seed", 4, "--out", "whole").status == 0
    stop = 13 if trainer is DqnTrainer else 0
    at_step(monkeypatch, trainer, stop, lambda _: signal.raise_signal(signal.SIGINT))
    stopped = cli("train", *options, "--seed", 4, "--out", "in parts")
    assert stopped.status == 130 and "--resume 'in parts'" in stopped.out
    assert "leave out --seed" in cli("train", "--resume", "in parts", "--seed", 5).err
    assert cli("train", "--resume", "in parts").status == 0
    assert model_bytes("in parts") == model_bytes("whole")
    assert state_of("in parts") == state_of("whole")


def test_a_run_that_dies_resumes_from_its_last_checkpoint(cli, monkeypatch):
    options = "train", "--steps", 12, "--seed", 1, *SMALL
    cli(*options, "--out", "whole")
    with monkeypatch.context() as patch:
        patch.setattr(training, "CHECKPOINT_SECONDS", 0)
        at_step(patch, DqnTrainer, 7, lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            cli(*options, "--out", "killed")
    resumed = cli("train", "--resume", "killed").out
    assert resumed.split("Getting ready")[-1].split("  step ")[1].startswith("8 ")
    assert model_bytes("killed") == model_bytes("whole")
    Path("killed/checkpoint.safetensors").write_bytes(b"12345678 cut")
    assert "cut short" in cli("train", "--resume", "killed").err


def test_a_loss_that_is_not_finite_ends_the_run_and_keeps_a_good_model(cli, monkeypatch):
    at_step(monkeypatch, DqnTrainer, 5, lambda t: t._learner.online.last.bias.data.fill_(torch.nan))
    ran = cli("train", "--steps", 20, *SMALL, "--out", "run")
    assert ran.status == 1 and "stopped being finite at step 6" in ran.err
    assert load_model(Path("run/model.safetensors")).finite


def test_a_missing_device_is_a_clear_error(cli, monkeypatch, home):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert "--device cuda is not available" in cli("train", "--device", "cuda").err
    assert not home.exists()


def test_the_dashboard_shows_the_run():
    settings = DqnSettings(steps=5, seed=1, batch=32, games=16, buffer=128)
    run = training.Training(DqnTrainer(settings), settings, RunFolder(Path("run")))
    console = Console(file=io.StringIO(), force_terminal=True, width=80, height=24, no_color=True)
    Dashboard(run, "Mean score", {"greedy": 650}, console).run()
    shown = console.file.getvalue()
    for words in ("greedy 650", "playing now", "Loss", "epsilon", "steps/s", "left", "100%"):
        assert words in shown


def test_the_study_runs_every_variant(cli):
    ran = cli("study", "--steps", 2, "--seeds", 1, "--games", 5, "--out", "study")
    rows = Path("study/study.csv").read_text().splitlines()
    assert len(rows) == 24 and "textbook, no replay" in ran.out and Path("study/study.png").exists()
