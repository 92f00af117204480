"""Imports large libraries faster."""

import gc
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


def shut_out_pandas() -> None:
    """For a process of our own. Dask and Arrow would load it for nothing, where it is installed."""
    sys.modules["pandas"] = None  # type: ignore[assignment]


def warm_arrow() -> None:
    """Where pandas is installed, Arrow loads it for its first array, in a third of a second."""
    pa.array([0])
