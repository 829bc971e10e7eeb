PYTHON ?= python3
BIN = .venv/bin

.PHONY: benchmark demo test lint

demo: .venv/.installed
	$(BIN)/kgx build examples/bulletins --graph demo-graph
	@echo
	@echo "Where and when was rust seen on wheat in Bourgogne-Franche-Comté, and how badly?"
	$(BIN)/kgx query crop-disease --graph demo-graph --crop blé --disease rouille \
		--region Bourgogne-Franche-Comté

test: .venv/.installed-test
	$(BIN)/pytest -q

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The compiled wheel is what users install, so it is what is timed.
benchmark:
	@test -d "$(BULLETINS)" || { echo "usage: make benchmark BULLETINS=FOLDER [OPTIONS=--help]"; exit 2; }
	$(PYTHON) -m venv .venv-benchmark
	.venv-benchmark/bin/pip install --quiet --disable-pip-version-check '.[benchmark]'
	.venv-benchmark/bin/python benchmarks/run.py "$(BULLETINS)" $(OPTIONS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "kgx needs Python 3.11 or later; name one with make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@
