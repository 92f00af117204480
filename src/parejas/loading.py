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


class _NoPandas:
    """A None in `sys.modules` would be simpler, but Arrow takes that for the module."""

    @staticmethod
    def find_spec(name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def shut_out_pandas() -> None:
    """For a process of our own. Dask and Arrow would load it for nothing, where it is installed."""
    sys.meta_path.insert(0, _NoPandas())


def warm_arrow() -> None:
    """Where pandas is installed, Arrow loads it for its first array, in a third of a second."""
    pa.array([0])
