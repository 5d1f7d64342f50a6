PYTHON ?= python3
BIN := .venv/bin
# A browser test keeps more than one core busy, so more workers than cores gain nothing.
WORKERS ?= 2
# Each worker takes a whole file at a time, in the order that tests/conftest.py gives.
PYTEST := $(BIN)/pytest -n $(WORKERS) --dist loadfile --no-loadscope-reorder

# The tests start dozens of servers, and without stored bytecode each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-streamlit quick lint benchmarks

run: .venv/.run
	$(BIN)/fairdash $(ARGS)

test: .venv/.dev
	$(PYTEST) $(ARGS)

# Runs the tests on another release of Streamlit: make test-streamlit VERSION=1.68.0
# That release goes in a temporary folder, first on the path of the tests and of their servers. It
# uses the other libraries in .venv, which is not changed. Unless the folder is called site-packages,
# Streamlit takes itself for a developer's checkout and refuses to be given a port.
test-streamlit: .venv/.dev
	$(if $(VERSION),,$(error Name a release, as in: make test-streamlit VERSION=1.68.0))
	folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && \
	$(BIN)/pip install --quiet --no-deps --target "$$folder/site-packages" 'streamlit==$(VERSION)' && \
	export PYTHONPATH="$$folder/site-packages$${PYTHONPATH:+:$$PYTHONPATH}" && \
	$(BIN)/streamlit version && \
	$(PYTEST) $(ARGS)

quick: .venv/.dev
	$(BIN)/pytest -n $(WORKERS) --dist worksteal -m 'not slow' tests/unit $(ARGS)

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
	$(BIN)/python -m benchmarks.audit
	$(BIN)/python -m benchmarks.quiz
	$(BIN)/python -m benchmarks.quiz_readings
	$(BIN)/python -m benchmarks.visitors
	$(BIN)/python -m benchmarks.shared_study
	$(BIN)/python benchmarks/workshop.py --participants 500 --seconds 60
	$(BIN)/python -m benchmarks.ordinal_model
	$(BIN)/python -m benchmarks.linear_model
	$(BIN)/python -m benchmarks.choices
	$(BIN)/python -m benchmarks.false_alarms
	$(BIN)/python -m benchmarks.choice_false_alarms
	$(BIN)/python -m benchmarks.pages
	$(BIN)/python -m benchmarks.shared_file

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "fairdash needs Python 3.11 to 3.14: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --editable .
	@touch $@

.venv/.dev: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --editable '.[dev]'
	@touch $@ .venv/.run
