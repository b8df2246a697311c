PYTHON ?= python3
BIN := .venv/bin
BOX := $(BIN)/hadoopbox
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
LOCK := uv pip compile pyproject.toml --quiet --universal --generate-hashes --no-header \
	--no-annotate --python-version 3.11

.PHONY: help install up down destroy status shell run-all web test test-cluster lint lock

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  %-14s%s\n", $$1, $$2}' $(MAKEFILE_LIST)

install: $(BOX) ## Put the hadoopbox command in .venv/bin

up: $(BOX) ## Start the cluster, building its image the first time
	@$(BOX) up

down: $(BOX) ## Stop the cluster and keep its data
	@$(BOX) down

destroy: $(BOX) ## Delete the cluster and its data, after asking
	@$(BOX) destroy

status: $(BOX) ## Show each service's health
	@$(BOX) status

shell: $(BOX) ## Open a shell that has hdfs, yarn, beeline and spark-submit
	@$(BOX) shell

run-all: $(BOX) ## Run every job on synthetic data: on the cluster if there is one, else embedded
	@$(BOX) run-all

web: $(BOX) ## Serve the results page
	@$(BOX) web

test: .venv/dev ## Run the tests that need no Docker
	$(BIN)/pytest -n auto

test-cluster: .venv/dev ## Run the tests that start a cluster of their own
	$(BIN)/pytest -m cluster

lint: .venv/dev ## Run ruff and mypy
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lock: ## Lock the Python dependencies again (needs uv)
	$(LOCK) --group dev -o requirements/dev.txt
	$(LOCK) -c requirements/dev.txt -o requirements/host.txt
	$(LOCK) -c requirements/dev.txt --group bundle --no-emit-package ansible-core \
		-o services/runtime/requirements.txt

$(BOX): pyproject.toml requirements/host.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"hadoopbox needs Python 3.11 or newer. Name one, as in: make PYTHON=python3.12")'
	@echo "Installing hadoopbox into .venv" >&2
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(PIP) --require-hashes -r requirements/host.txt
	@$(PIP) --no-deps --editable .
	@touch $@

.venv/dev: $(BOX) requirements/dev.txt
	@$(PIP) --require-hashes -r requirements/dev.txt
	@touch $@
