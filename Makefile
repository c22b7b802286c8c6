PYTHON ?= python3
BIN := .venv/bin
# On Linux, PyPI's torch is a CUDA build of several GB. For the small CPU build:
#   make train TORCH="torch --index-url https://download.pytorch.org/whl/cpu"
# By default it is the release that the docs were measured with, or any that this Python has.
TORCH ?= torch==2.13.0 || $(BIN)/pip install torch
ALL_BUT_TORCH := import tomllib; \
	needs = tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"]; \
	print(*(need for need in needs if not need.startswith("torch")), sep="\n")

.PHONY: play train test bench

play: .venv/.installed
	$(BIN)/tilegame play

train: .venv/.installed-torch
	$(BIN)/tilegame train

test: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n 2

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks.speed

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -c '$(ALL_BUT_TORCH)' > .venv/requirements.txt
	$(BIN)/pip install --requirement .venv/requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

.venv/.installed-torch: .venv/.installed
	$(BIN)/pip install $(TORCH)
	touch $@

.venv/.installed-dev: .venv/.installed-torch
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
