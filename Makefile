# Every target sets up what it needs from Python 3.11 or later alone.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt --editable
# With PYTHONDONTWRITEBYTECODE set, every process would otherwise compile the package again.
COMPILE := $(BIN)/python -m compileall -q balance

.PHONY: lab report test lint pytest bench generated screenshots constraints

lab: .venv/installed
	$(BIN)/balance lab $(ARGS)

report: .venv/installed
	$(BIN)/balance report -o report.html $(ARGS)

# The static checks use one core, so they run beside the tests.
test: .venv/installed-for-tests
	$(COMPILE)
	$(MAKE) --jobs 2 --no-print-directory lint pytest

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/balance check --doc README.md docs/*/*.md

pytest: .venv/installed-for-tests
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

# ARGS="race desk" runs only the cases that hold one of those words.
bench: .venv/installed-for-bench
	@$(COMPILE)
	@$(BIN)/python -m benchmarks $(ARGS)

# Files that are generated from the code. Tests fail if they are stale.
generated: .venv/installed
	$(BIN)/balance schema > data/unit-set.schema.json
	$(BIN)/balance vocabulary > docs/reference/claim-vocabulary.md

# The README's pictures. Needs Chromium.
screenshots: .venv/installed-for-tests
	$(BIN)/python scripts/screenshots.py

# Needs uv. The flags keep registry addresses out of the file.
constraints:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "balance needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/installed-for-tests: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[test]'
	touch .venv/installed $@

# stormpy has no wheel for some machines; its rows then say that it is missing.
.venv/installed-for-bench: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[bench]' || $(INSTALL) . icepool playwright
	touch .venv/installed $@
