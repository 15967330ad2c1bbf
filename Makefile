PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test trials compiled lint interop installs

demo: .venv/installed
	$(BIN)/labeller demo

test: compiled
	$(BIN)/pytest -q -n auto -m 'not trial'

# Kills, full disks, random keys, OCR, and all that reads real contracts.
trials: compiled
	$(BIN)/pytest -q -n auto -m trial

# Many tests start the command. Where Python is told to write no bytecode, each would compile it again.
compiled: .venv/installed-dev
	$(BIN)/python -m compileall -q labeller

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Exports, read by the real Inspect AI, Symfony YAML, datasets and promptfoo; and responses, from the real SDKs.
interop: .venv/installed-dev .venv-interop/installed
	interop/install-php
	interop/install-promptfoo
	$(BIN)/pytest -q interop/test_real_readers.py

# The demo and the whole loop, from a wheel and from a git URL, outside the checkout.
installs: .venv/installed-dev
	$(BIN)/pytest -q interop/test_installs.py

.venv-interop/installed:
	$(PYTHON) -m venv .venv-interop
	.venv-interop/bin/python -m pip install --quiet --disable-pip-version-check inspect-ai datasets \
		openai anthropic google-genai azure-ai-documentintelligence reductoai llama-cloud
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ .venv/installed
