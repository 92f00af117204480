PYTHON ?= python3
TORCH ?= torch==2.16.0
# Where PyTorch's CPU build is, if pip's own index has only the CUDA one for this system.
TORCH_INDEX ?=
OUT ?= runs/demo-$(shell date +%Y%m%d-%H%M%S)

BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check install --quiet

.PHONY: demo test lint install

demo: .venv/installed
	$(BIN)/parejas mine examples/noticias.jsonl --out $(OUT)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) $(TORCH)
	$(PIP) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(PIP) --editable '.[dev]'
	touch $@
