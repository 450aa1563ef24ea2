PYTHON ?= python3
BIN := .venv/bin
DATA ?= ../shared/data
SETUP := pyproject.toml requirements.txt requirements-dev.txt

.PHONY: run test lint mutants words models benchmark

run: .venv/.run
	$(BIN)/rosacea app $(ARGS)

test: .venv/.test
	$(BIN)/python -m pytest -n auto --dist loadfile $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.6.12 lint --error-on-warnings rosacea/selfcheck/scripts rosacea/app/lab/views/*.js

mutants: .venv/.test
	$(BIN)/mutmut run
	$(BIN)/mutmut results

words: .venv/.run
	$(BIN)/python -m tools.build.catalogues $(ARGS)

models: .venv/.test
	$(BIN)/python -m tools.build $(DATA)

benchmark: .venv/.test
	$(BIN)/python -m benchmarks $(DATA) $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: $(SETUP) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[deepface]"
	touch $@

.venv/.test: $(SETUP) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[deepface,dev]"
	touch $@ .venv/.run
