PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test test-full lint bench

demo: .venv/installed
	@$(BIN)/python -m benchmarks.demo build/demo

test: .venv/installed-dev
	$(BIN)/pytest -n auto

test-full: .venv/installed-dev
	$(BIN)/pytest -n auto -m "full or not full"

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	@touch $@ .venv/installed
