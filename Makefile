ifeq ($(OS),Windows_NT)  # in Git Bash
PYTHON ?= py
BIN := .venv/Scripts
export PYTHONUTF8 := 1
else
PYTHON ?= python3
BIN := .venv/bin
endif
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: bench demo test soak test-browser test-llm test-semantic test-neo4j lint reference

demo: .venv/has-runtime
	$(BIN)/erstwhile demo

test: .venv/has-dev
	$(BIN)/pytest --quiet --numprocesses auto --maxprocesses 4

soak: .venv/has-dev
	SOAK=1 $(BIN)/pytest --quiet --capture no tests/faults

test-browser: .venv/has-test-browser
	$(BIN)/pytest --quiet tests/browser

test-llm: .venv/has-test-llm
	$(BIN)/pytest --quiet tests/llama

test-semantic: .venv/has-dev
	$(BIN)/pytest --quiet tests/semantic

test-neo4j: .venv/has-neo4j
	$(BIN)/pytest --quiet tests/mirror

# make bench BENCH='search start --corpus ~/notes --notes 200'; BENCH=--help lists the rows
bench: .venv/has-runtime
	$(BIN)/erstwhile demo > /dev/null
	data=$$(mktemp -d); trap 'rm -rf "$$data"' EXIT; ERSTWHILE_DATA=$$data $(BIN)/python benchmarks/speed.py $(BENCH)

# After a change to an operation or a public name: writes docs/reference.md, and records the names
reference: .venv/has-dev
	$(BIN)/python docs/make_reference.py
	$(BIN)/python tests/releases/make.py --names

lint: .venv/has-neo4j
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/lint-imports

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Erstwhile needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/has-runtime: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) --editable .
	@touch $@

.venv/has-dev: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/has-runtime

.venv/has-test-browser: .venv/has-dev
	$(INSTALL) --editable '.[test-browser]'
	@touch $@

.venv/has-test-llm: .venv/has-dev
	$(INSTALL) --editable '.[test-llm]'
	@touch $@

.venv/has-neo4j: .venv/has-dev
	$(INSTALL) --editable '.[neo4j,test-neo4j]'
	@touch $@
