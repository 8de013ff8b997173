PYTHON ?= python3
BIN := .venv/bin
LANGUAGES ?= en de

.PHONY: run test lint bench soak screenshot screens artwork strings

run: .venv/demo
	$(BIN)/shipbot run --or-demo

# Many tests mostly wait, so three workers pay even on two cores. Many start a process, which
# must not have to compile the bot again.
test: .venv/dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n 3 --dist worksteal

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev
	$(BIN)/python -m bench $(PARTS)

soak: .venv/dev
	$(BIN)/python -m bench.soak $(KILLS)

screenshot: .venv/dev
	$(BIN)/python -m scripts.screens readme
	cp screens/en/01-board.png docs/board.png

screens: .venv/dev
	$(BIN)/python -m scripts.screens $(addprefix --language ,$(LANGUAGES)) $(SCENES)

artwork: .venv/dev
	$(BIN)/python -m scripts.draw_dice

strings: .venv/dev
	$(BIN)/python -m scripts.strings $(ADD)

# Each is a stamp that says an extra has been installed.
.venv/demo .venv/dev: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("This needs Python 3.11 or newer: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@echo "Installing into .venv, which takes a minute the first time."
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[$(@F)]"
	touch $@
