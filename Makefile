PYTHON ?= python3
BIN := .venv/bin
# For example: make run ARGS="--port 9000", or make test ARGS=tests/jobs
ARGS ?=

.PHONY: run demo test lint test-programs

run: .venv/installed
	@exec $(BIN)/folkmark serve $(ARGS)

demo: .venv/installed
	@exec $(BIN)/folkmark demo $(ARGS)

# One test process a core, so each keeps its linear algebra to one thread.
test: .venv/installed-dev test-programs
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy server
	$(BIN)/lint-imports

test-programs:
	@sh scripts/install_test_programs.sh

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "Folkmark needs Python 3.11 or later. Name one: make run PYTHON=python3.13" >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing Folkmark into .venv. The first time takes a minute."
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/installed
