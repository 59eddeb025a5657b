# Each target makes its own environment in .venv. It needs Python 3.11 or later, and no root.
PYTHON ?= python3
VENV ?= .venv
WORDNET ?= /usr/share/wordnet
CLDR ?= /usr/share/unicode/cldr
BIN = $(VENV)/bin
export BITLEX_DATA ?= $(abspath ../shared/data)

.PHONY: demo test lint model ask bench

demo: $(VENV)/.export
	$(BIN)/bitlex demo

test: $(VENV)/.dev
	$(BIN)/python -m pytest -q

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs the data folder, and Debian's wordnet-base and unicode-cldr-core. See MODEL_CARD.md.
model: $(VENV)/.pytorch $(VENV)/.model
	$(BIN)/python -m bitlex_export.bundled.english_2 build/model $(WORDNET) $(CLDR)
	cp $(addprefix build/model/,english-2.blx forms.tsv starter.*) assets/bitlex_assets/
	$(BIN)/python -m bitlex_export.bundled.languages build/model
	cp build/model/??-1.blx assets/bitlex_assets/
	$(BIN)/python -m bitlex_export.bundled.alignments assets/bitlex_assets
	$(BIN)/python -m bitlex_export.bundled.requests assets/bitlex_assets/requests-1.blx $(WORDNET)
	$(BIN)/python -m bitlex_export.bundled.assistant build/model/assistant.blx
	cp build/model/assistant.blx assets/bitlex_assets/
	$(BIN)/python -m bitlex_export.bundled.dictionary assets/bitlex_assets/dictionary.blx $(WORDNET)

# The model of the app's first tab.
ask: $(VENV)/.export
	$(BIN)/bitlex fit app/ask.yml -o build/ask.blx --none-label none --threshold 0.4 --context \
		--action note --action remind --action add --action tick --action remove --slot when=datetime
	cp build/ask.blx assets/bitlex_assets/

# Rewrites docs/benchmarks.md and the comparison in README.md. It takes hours.
# PARTS="search startup" runs only those.
bench: $(VENV)/.pytorch $(VENV)/.dev,peers,app,model
	$(BIN)/python -m tests.benchmarks $(PARTS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# By its version, or pip may take a CUDA build of several GB.
$(VENV)/.pytorch: | $(BIN)/python
	$(BIN)/python -m pip install --quiet torch==2.13.0
	touch $@

# One stamp for each extra. Installing also compiles the kernel, so a changed C file does it again.
$(VENV)/.%: pyproject.toml $(wildcard device/bitlex/kernel/*.[ch]) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
