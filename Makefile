PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint bench bench-full studies

run: $(VENV)/ready  ## A short experiment on a local Ray, on data bundled with scikit-learn
	$(BIN)/ateam run configs/quickstart.yaml --out results/quickstart --ray local

test: $(VENV)/ready
	$(BIN)/pytest -q

lint: $(VENV)/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/ready  ## A few minutes; ATEAM_DATA names the folder of data sets
	$(BIN)/python -m experiments.benchmarks

bench-full: $(VENV)/ready  ## Rewrites experiments/results
	$(BIN)/python -m experiments.benchmarks --full --save

STUDIES ?= models comparison clusterings sites frontier team

studies: $(VENV)/ready  ## Rewrites experiments/studies; without ATEAM_DATA, the data come from OpenML
	for study in $(STUDIES); do \
	    $(BIN)/ateam run configs/$$study.yaml --out results/$$study $(if $(ATEAM_DATA),--data "$(ATEAM_DATA)") \
	    && cp results/$$study/summary.md experiments/studies/$$study.md || exit 1; \
	done

$(VENV)/ready: pyproject.toml requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint requirements.txt --editable ".[dev,xgboost]"
	touch $@
