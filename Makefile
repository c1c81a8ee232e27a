PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint test-transformer reference

demo: .venv/installed
	$(BIN)/reviewminer demo

test: .venv/installed
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadgroup

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-transformer: .venv/installed
	$(BIN)/pip install -q -e ".[transformer]"
	$(BIN)/pytest -q -m transformer

reference: .venv/installed
	$(BIN)/python scripts/command_reference.py > docs/commands.md

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e ".[dev,postgres]"
	touch $@
