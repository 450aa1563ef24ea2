PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
DATA ?= ../shared/data
WORK ?= build/models
JOBS ?= 2
TAUGHT := tools/teaching/taught
NETWORKS := 0 1 2 all
SETUP := pyproject.toml requirements.txt requirements-dev.txt

.PHONY: run test test-rest lint mutants words models benchmark
.SECONDARY:

run: .venv/.run
	$(BIN)/rosacea app $(ARGS)

# Tests start many processes, and each would otherwise compile the package again.
unexport PYTHONDONTWRITEBYTECODE

test: .venv/.test
	$(BIN)/python -m pytest -n auto --dist worksteal -m "not rest" $(ARGS)

test-rest: .venv/.test
	$(BIN)/python -m pytest -n auto --dist worksteal -m rest $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.6.13 check --error-on-warnings

mutants: .venv/.test
	$(BIN)/mutmut run
	$(BIN)/mutmut results

words: .venv/.run
	$(BIN)/python -m tools.build.catalogues $(ARGS)

# Each stage leaves a file, so a build that was stopped goes on where it was.
models: .venv/.models
	$(MAKE) -j$(JOBS) $(NETWORKS:%=$(WORK)/examples-%.npz) $(NETWORKS:%=$(WORK)/graph-%.onnx)
	$(BIN)/python -m tools.build $(DATA) $(WORK)

$(WORK)/faces.pickle:
	mkdir -p $(WORK) $(TAUGHT)
	$(BIN)/python -m tools.build.networks
	$(BIN)/python -m tools.teaching.faces $(DATA) $@

# A network is taught only if its file is missing.
$(TAUGHT)/skin-%.onnx: | $(WORK)/faces.pickle
	$(BIN)/python -m tools.teaching.teach $| $* $(WORK)/skin-$*.pt
	$(BIN)/python -m tools.teaching.finish $| $* $(WORK)/skin-$*.pt $@
	rm $(WORK)/skin-$*.*

$(WORK)/examples-%.npz: $(TAUGHT)/skin-%.onnx $(WORK)/faces.pickle $(wildcard tools/teaching/*.py)
	$(BIN)/python -m tools.teaching.examples $(WORK)/faces.pickle $* $< $@

$(WORK)/graph-%.onnx: $(TAUGHT)/skin-%.onnx $(wildcard tools/graph/*.py rosacea/classifier/*.py) | $(WORK)/faces.pickle
	$(BIN)/python -m tools.build.graph $< $@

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

.venv/.models: .venv/.test tools/requirements.txt
	$(BIN)/python -m pip install --quiet --requirement tools/requirements.txt
	touch $@
