PYTHON ?= python3
BIN := .venv/bin
SETUP := pyproject.toml requirements.txt requirements-dev.txt

.PHONY: run test lint

run: .venv/.run
	$(BIN)/rosacea app $(ARGS)

test: .venv/.test
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: $(SETUP) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[deepface]"
	touch $@

.venv/.test: $(SETUP) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[deepface,dev]"
	touch $@ .venv/.run
