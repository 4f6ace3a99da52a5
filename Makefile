PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# Without bytecode, each of the hundreds of commands that the tests start would compile the grader again.
unexport PYTHONDONTWRITEBYTECODE
export PATH := $(PATH):$(CURDIR)/build/tools/bin

.PHONY: demo test test-full lint bench for-tests tools

demo: .venv/installed
	@$(BIN)/python -m benchmarks.demo build/demo

test: for-tests
	$(BIN)/pytest -n auto --dist worksteal

test-full: for-tests
	@.ci/install-tools full
	$(BIN)/pytest -n auto --dist worksteal -m "not sample"

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks

for-tests:
	@$(MAKE) --silent --jobs 2 .venv/installed-dev tools

tools:
	@.ci/install-tools

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable ".[desk]"
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	@touch $@ .venv/installed
