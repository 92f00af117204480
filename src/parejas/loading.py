"""Imports large libraries faster, and without their side effects."""

import gc
import importlib
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

lazy import pyarrow as pa


@contextmanager
def uncollected() -> Iterator[None]:
    """Loading makes next to no garbage, and looking for some takes a third of its time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def load_prefect() -> None:
    """Its import would close every log handler of the caller's, and take over the root logger."""
    if "prefect.main" in sys.modules:
        return
    root, known = logging.getLogger(), logging._handlerList  # type: ignore[attr-defined]
    handlers, level, hidden = root.handlers[:], root.level, known[:]
    known.clear()
    try:
        importlib.import_module("prefect.main")
    finally:
        known[:0], root.handlers[:] = hidden, handlers
        root.setLevel(level)


def warm_arrow() -> None:
    """Where pandas is installed, Arrow loads it for its first array, in a third of a second."""
    pa.array([0])
