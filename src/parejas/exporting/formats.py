"""Writes a table in each format, and names the files."""

import csv
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from parejas.errors import InputError
from parejas.evaluation.output import answer_line
from parejas.exporting.request import Format, Request
from parejas.similarity.scorer import Score

Writer = Callable[[pa.Table, Path], None]
SUFFIXES: dict[str, Format] = {".parquet": "parquet", ".jsonl": "jsonl", ".csv": "csv"}


def format_for(out: Path, request: Request) -> Format:
    named = SUFFIXES.get(out.suffix.lower())
    if named and request.format not in (None, named):
        raise InputError(f"{out} is named as {named}, and --format is {request.format}.")
    if not named and not request.format and out.suffix[1:].isalpha() and not out.is_dir():
        raise InputError(
            f"{out}: an export's name ends in {', '.join(SUFFIXES)}. For a folder, give --format."
        )
    if request.since is not None and request.format in ("semeval", "huggingface"):
        raise InputError("--since writes parquet, jsonl or csv, which have each pair's id.")
    return named or request.format or "parquet"


def files_for(out: Path, format: Format, split: str) -> dict[Path, Writer]:
    """`split` is empty if there are none."""
    name = split or "pairs"
    if format == "semeval":
        return {
            out / f"STS.input.{name}.txt": _write_input,
            out / f"STS.output.{name}.es.txt": _write_answers,
        }
    if format == "huggingface":
        return {out / "data" / f"{split or 'train'}.parquet": _write_parquet}
    writer = {"parquet": _write_parquet, "jsonl": _write_jsonl, "csv": _write_csv}[format]
    if out.suffix.lower() not in SUFFIXES:
        return {out / f"{name}.{format}": writer}
    return {out.with_stem(f"{out.stem}.{split}") if split else out: writer}


def _rows(table: pa.Table) -> Iterator[dict[str, Any]]:
    return (row for batch in table.to_batches(10_000) for row in batch.to_pylist())


def _write_lines(path: Path, lines: Iterator[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in lines)


def _write_parquet(table: pa.Table, path: Path) -> None:
    pq.write_table(table, path, compression="zstd")


def _write_jsonl(table: pa.Table, path: Path) -> None:
    _write_lines(path, (json.dumps(row, ensure_ascii=False, default=str) for row in _rows(table)))


def _write_csv(table: pa.Table, path: Path) -> None:
    # Without a byte-order mark, Excel reads UTF-8 as Windows-1252.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(table.column_names)
        writer.writerows(map(_inert, row.values()) for row in _rows(table))


def _inert(cell: object) -> object:
    """A spreadsheet would take these texts for formulas."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell


def _write_input(table: pa.Table, path: Path) -> None:
    _write_lines(path, (f"{row['sentence1']}\t{row['sentence2']}" for row in _rows(table)))


def _write_answers(table: pa.Table, path: Path) -> None:
    _write_lines(path, (answer_line(Score(r["score"], r["confidence"])) for r in _rows(table)))
