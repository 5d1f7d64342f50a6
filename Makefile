PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test quick lint benchmarks

run: .venv/.run
	$(BIN)/fairdash $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

quick: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal -m 'not slow' tests/unit $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/.dev
	$(BIN)/pip install --quiet --editable '.[benchmarks]'
	$(BIN)/python -m benchmarks.ranking_metrics
	$(BIN)/python -m benchmarks.reranking
	$(BIN)/python -m benchmarks.reading
	$(BIN)/python -m benchmarks.quiz
	$(BIN)/python -m benchmarks.quiz_readings
	$(BIN)/python -m benchmarks.visitors
	$(BIN)/python -m benchmarks.shared_study
	$(BIN)/python benchmarks/workshop.py --participants 500 --seconds 60
	$(BIN)/python -m benchmarks.ordinal_model
	$(BIN)/python -m benchmarks.false_alarms
	$(BIN)/python -m benchmarks.pages

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "fairdash needs Python 3.11 to 3.14: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --editable .
	@touch $@

.venv/.dev: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --editable '.[dev]'
	@touch $@ .venv/.run
