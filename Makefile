PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test reference

demo: .venv/installed
	$(BIN)/twistd -n xatrobots --demo

test: $(BIN)/tox
	$(BIN)/tox

# Writes again every file that is made from declarations or recorded play.
reference: .venv/installed
	XATRO_REWRITE=1 $(BIN)/python -m twisted.trial tests.test_generated

.venv/installed: pyproject.toml setup.py | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(BIN)/tox: | $(BIN)/pip
	$(BIN)/python -m pip install --quiet tox

$(BIN)/pip:
	$(PYTHON) -m venv .venv
