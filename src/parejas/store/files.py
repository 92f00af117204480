"""Writes users' tables, in the format that a file's name gives."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from parejas.errors import InputError
from parejas.store.atomic import require_folder, whole

Writer = Callable[[pa.Table, Path], None]


def rows_in(table: pa.Table) -> Iterator[dict[str, Any]]:
    return (row for batch in table.to_batches(10_000) for row in batch.to_pylist())


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in lines)


def _write_parquet(table: pa.Table, path: Path) -> None:
    pq.write_table(table, path, compression="zstd")


def _write_jsonl(table: pa.Table, path: Path) -> None:
    write_lines(path, (json.dumps(row, ensure_ascii=False, default=str) for row in rows_in(table)))


def _write_csv(table: pa.Table, path: Path) -> None:
    # Without a byte-order mark, Excel reads UTF-8 as Windows-1252.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(_cells(table))


def _write_tsv(table: pa.Table, path: Path) -> None:
    write_lines(path, tab_lines(table))


def tab_lines(table: pa.Table) -> Iterator[str]:
    for cells in _cells(table):
        yield "\t".join("" if cell is None else " ".join(str(cell).split()) for cell in cells)


def _cells(table: pa.Table) -> Iterator[Iterable[object]]:
    yield table.column_names
    yield from (map(inert, row.values()) for row in rows_in(table))


def inert(cell: object) -> object:
    """A spreadsheet would take these texts for formulas. `RowFile` takes the mark off again."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell


WRITERS: dict[str, Writer] = {
    ".csv": _write_csv,
    ".tsv": _write_tsv,
    ".jsonl": _write_jsonl,
    ".parquet": _write_parquet,
}


def require_free(targets: Iterable[Path], overwrite: bool) -> None:
    for target in targets:
        require_folder(target.parent)
        if target.is_dir():
            raise InputError(f"{target} is a folder, and the output needs a file there.")
        if target.exists() and not overwrite:
            raise InputError(f"{target} exists. Give --out a new name, or add --overwrite.")


def table_writer(out: Path | None, overwrite: bool) -> Callable[[pa.Table], None]:
    """Checks `out` before the work begins. Without one, nothing is written."""
    if out is None:
        return lambda table: None
    if out.suffix.lower() not in WRITERS:
        raise InputError(f"{out}: the name of a table ends in {', '.join(WRITERS)}.")
    require_free([out], overwrite)

    def write(table: pa.Table) -> None:
        with whole(out) as partial:
            WRITERS[out.suffix.lower()](table, partial)

    return write
