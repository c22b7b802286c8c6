PYTHON ?= python3
BIN := .venv/bin
# On Linux, PyPI's torch is a CUDA build of several GB. For the small CPU build:
#   make play TORCH="torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu"
TORCH ?= torch==2.13.0

.PHONY: play test bench

play: .venv/.installed
	$(BIN)/tilegame play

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
	$(BIN)/pip install --quiet $(TORCH)
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
