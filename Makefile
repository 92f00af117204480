PYTHON ?= python3
TORCH ?= torch==2.16.0
# Where PyTorch's CPU build is, if pip's own index has only the CUDA one for this system.
TORCH_INDEX ?=
# The versions that CI tests. Leave it empty for the newest that pyproject.toml allows.
CONSTRAINTS ?= constraints.txt
OUT ?= runs/demo-$(shell date +%Y%m%d-%H%M%S)

BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check install --quiet
PINNED := $(if $(CONSTRAINTS),--constraint $(CONSTRAINTS),--upgrade --upgrade-strategy eager)

.PHONY: demo test lint install constraints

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

# After `make test CONSTRAINTS=` has passed in a new .venv. PyTorch's packages differ by system.
constraints: .venv/installed-dev
	$(BIN)/python -m pip freeze --exclude-editable | grep -viE '^(torch|triton|nvidia|cuda)' > constraints.txt

.venv/installed: pyproject.toml $(CONSTRAINTS)
	$(PYTHON) -m venv .venv
	$(PIP) $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) $(TORCH)
	$(PIP) $(PINNED) $(TORCH) --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/installed-dev: .venv/installed
	$(PIP) $(PINNED) $(TORCH) --editable '.[dev]'
	touch $@
