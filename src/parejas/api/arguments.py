"""The arguments that several calls take."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict

if TYPE_CHECKING:  # A TypedDict resolves its annotations at once, and would load a lazy import.
    from distributed import Client

Where = str | os.PathLike[str]
Scale = Literal[4, 5]


class Fields(TypedDict, total=False):
    """The names of a corpus's fields, where they are not the usual ones."""

    text_field: str
    id_field: str
    outlet_field: str
    url_field: str
    date_field: str
    title_field: str


class Cluster(TypedDict, total=False):
    """Where the work runs: on `workers` processes of this machine, or on a Dask cluster."""

    workers: int | None
    scheduler: str | None
    worker_wait: float
    client: Client | None


def as_names(given: Where | Iterable[Where]) -> list[str]:
    several = [given] if isinstance(given, str | os.PathLike) else given
    return [os.fspath(name) for name in several]


def as_paths(given: Where | Iterable[Where]) -> list[Path]:
    return [Path(name).expanduser() for name in as_names(given)]


def as_path(given: Where | None) -> Path | None:
    return as_paths(given)[0] if given else None
