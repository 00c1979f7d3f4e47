PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-quick test-live test-install lint install install-servers servers docs constraints

demo: install
	$(BIN)/veracity run
	$(BIN)/veracity sql "SELECT claim_id, verdict, round(p, 2) AS p, shows FROM verdicts"
	$(BIN)/veracity explain demo lead
	$(BIN)/veracity explain summaries lighthouse
	$(BIN)/veracity worksheet marketing harbour-fund-factsheet.html

test: lint
	$(BIN)/pytest -q -n 2

test-quick: install
	$(BIN)/pytest -q -n 2 -m 'not slow and not live'

test-live: install
	$(BIN)/pytest -q -m live

test-install:
	scripts/try_install.sh $(PYTHON)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	for platform in linux darwin win32; do \
		$(BIN)/mypy --platform $$platform --cache-dir .mypy_cache/$$platform || exit; \
	done
	$(BIN)/lint-imports --no-logo

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@

# Postgres, Redis and SeaweedFS from conda-forge, for trying a cluster and for its tests.
VERACITY_SERVERS ?= $(CURDIR)/.servers
CONDA ?= micromamba

install-servers: $(VERACITY_SERVERS)/bin/weed

$(VERACITY_SERVERS)/bin/weed:
	$(CONDA) create -y -q -p $(VERACITY_SERVERS) -c conda-forge postgresql redis-server seaweedfs

servers: install install-servers
	$(BIN)/python scripts/servers.py

docs: install
	$(BIN)/python docs/generate.py

# After changing a dependency: install it into .venv, then record what is there.
constraints:
	$(BIN)/pip list --format=freeze --exclude-editable --exclude pip | sed 's/+cpu//' > constraints.txt
