PYTHON ?= python3
BIN := .venv/bin
LOCKED_FOR = $(shell $(PYTHON) -c 'import sysconfig; print(sysconfig.get_python_version())')
INSTALL := $(BIN)/pip install --quiet --constraint requirements.lock --editable
PROOFS := proofs $(patsubst %/claims.toml,%,$(wildcard proofs/*/claims.toml))

.PHONY: verify frozen test lint crosscheck pdf bench lock clean

verify: .venv/.runtime
	for folder in $(PROOFS); do $(BIN)/jao-verify run $$folder/claims.toml --out $$folder || exit; done

frozen: .venv/.runtime
	for folder in $(PROOFS); do $(BIN)/jao-verify run $$folder/claims.toml --frozen || exit; done

test: .venv/.test
	$(BIN)/pytest -n auto

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

crosscheck: .venv/.test
	$(BIN)/pytest -m coq -n auto tests/coq

pdf: .venv/.runtime
	for folder in $(PROOFS); do \
		$(BIN)/jao-verify pdf $$folder/claims.toml $$folder build$${folder#proofs} || exit; \
	done

bench: .venv/.bench
	$(BIN)/python -m benchmarks

# The pins hold for this Python alone: a newer one may have no wheels for them.
lock:
	$(PYTHON) -m venv --clear build/lock
	build/lock/bin/pip install --quiet '.[test,lint,bench]'
	build/lock/bin/pip list --format freeze --exclude jao-verify --exclude pip \
		--exclude setuptools | sed 's/$$/ ; python_version == "$(LOCKED_FOR)"/' > requirements.lock

clean:
	rm -rf .venv build

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "jao-verify needs Python 3.11 or later; try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/.test .venv/.lint .venv/.bench: .venv/.%: pyproject.toml requirements.lock | $(BIN)/pip
	$(INSTALL) '.[$*]'
	@touch $@
