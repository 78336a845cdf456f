PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
ANKI_BIN := $(BIN:$(VENV)/%=.venv-anki/%)

.PHONY: run test test-all lint check bench screenshot

run: $(VENV)/installed
	@$(BIN)/study $(ARGS)

test: $(VENV)/installed-dev
	$(BIN)/pytest -n auto $(ARGS)

test-all: $(VENV)/installed-dev
	$(BIN)/pytest -n auto -m "" $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

check: export STUDY_HOME = $(VENV)/check-home
check: $(VENV)/installed
	$(BIN)/study check

bench: $(VENV)/installed-dev .venv-anki/installed
	$(BIN)/python -m compileall -q src
	$(BIN)/python benchmarks/run.py $(ANKI_BIN)/python $(ARGS)
	$(BIN)/python benchmarks/grading.py
	$(BIN)/python benchmarks/upkeep.py

screenshot: $(VENV)/installed
	$(BIN)/python docs/screenshot.py

$(BIN):
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q src
	@echo > $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	$(BIN)/python -m compileall -q src
	@echo > $@
	@echo > $(VENV)/installed

# The peer gets an environment of its own, and stays out of the project's dependencies.
.venv-anki/installed:
	$(PYTHON) -m venv .venv-anki
	$(ANKI_BIN)/python -m pip install --quiet --disable-pip-version-check anki
	@echo > $@
