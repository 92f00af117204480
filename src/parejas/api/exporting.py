"""The call that writes a run in other forms."""

import os
from collections.abc import Iterable
from typing import Any, Literal, TypedDict, Unpack

lazy from dask.system import CPU_COUNT

from parejas.api.arguments import Where, as_names, as_paths
from parejas.errors import InputError
lazy from parejas.exporting.request import Request
lazy from parejas.exporting.writing import Exported, export_run
lazy from parejas.progress import Progress


class Choices(TypedDict, total=False):
    """The fields of `parejas.exporting.request.Request`."""

    format: Literal["parquet", "jsonl", "csv", "semeval", "huggingface"]
    training: Literal["positives", "scored", "triplets"]
    min_score: float
    max_score: float
    min_confidence: float
    kinds: str | Iterable[str]
    sources: str | Iterable[str]
    exclude: Where | Iterable[Where]
    keep_sampled: bool
    count: int
    seed: int
    splits: bool
    shares: list[float]
    licences: dict[str, str]
    overwrite: bool
    since: int | None


def export(
    run: Where, out: Where, *, progress: bool = True, **choices: Unpack[Choices]
) -> Exported:
    """Write a finished run's pairs to `out` in another form, without mining again."""
    given: dict[str, Any] = dict(choices)
    for name in given.keys() & {"kinds", "sources", "exclude"}:
        given[name] = as_names(given[name])
    request = Request.load(given).checked()
    if "://" in os.fspath(out):
        raise InputError("An export is written to this machine's disk. Give --out a path.")
    return export_run(run, as_paths(out)[0], request, CPU_COUNT, Progress(progress).say)
