"""Imports large libraries faster."""

import gc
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


def warm_arrow() -> None:
    """Where pandas is installed, Arrow loads it for its first array, in a third of a second."""
    pa.array([0])
