PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# On Linux, PyPI's torch is a CUDA build of several GB. For the small CPU build:
#   make train TORCH="torch --index-url https://download.pytorch.org/whl/cpu"
# By default it is the release that the docs were measured with, or any that this Python has.
TORCH ?= torch==2.13.0 || $(BIN)/pip install torch
QUICK_TESTS ?= tests/engine tests/io tests/modes tests/storage tests/tui/test_play.py \
	tests/cli/test_output.py tests/cli/test_stats.py

.PHONY: play train test test-quick bench

play: $(VENV)/.installed
	$(BIN)/tilegame play

train: $(VENV)/.installed-torch
	$(BIN)/tilegame train

test: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2

# It needs no torch, so it also runs on a Python that torch has no build for yet.
test-quick: $(VENV)/.installed-test
	$(BIN)/pytest -n 2 $(QUICK_TESTS)

bench: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.speed

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python scripts/install_without_torch.py
	touch $@

$(VENV)/.installed-test: $(VENV)/.installed
	$(BIN)/python scripts/install_without_torch.py test
	touch $@

$(VENV)/.installed-torch: $(VENV)/.installed
	$(BIN)/pip install $(TORCH)
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed-torch
	$(BIN)/pip install --quiet --editable ".[test,dev]"
	touch $@
