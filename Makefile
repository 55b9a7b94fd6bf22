PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check bench docs words browser live

run: .venv/.runtime
	$(BIN)/streamlit run app.py

test: .venv/.dev browser live
	$(BIN)/pytest -n 2 --dist loadfile -rfEs

check: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes --package typescript@5.9 tsc --project .
	npx --yes prettier@3.6.2 --print-width 100 --check 'mlviz/**/*.{js,ts,css}'

bench: .venv/.dev browser live
	$(BIN)/python -m benchmarks $(ONLY)

docs: .venv/.dev browser
	$(BIN)/python -m tools.settings_reference
	$(BIN)/python -m tools.pictures

words: .venv/.dev
	$(BIN)/python -m tools.catalogues

browser: .venv/.dev
	@if command -v chromium || command -v google-chrome || command -v chromium-browser; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get; then apt-get update && apt-get install -y chromium; \
	else $(BIN)/playwright install chromium; fi

# Python for the browser, built once into the user's cache folder.
live: .venv/.dev
	@command -v npm >/dev/null && node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' \
	|| $(BIN)/pip install -e ".[live]"
	$(BIN)/python -c "from mlviz.hosts import runtime; runtime.parts()"

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runtime: requirements.txt | $(BIN)/python
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/.dev: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install -e ".[dev]"
	touch $@ .venv/.runtime
