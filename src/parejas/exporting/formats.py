"""Names the files of an export in each format, and writes SemEval's."""

from pathlib import Path

import pyarrow as pa

from parejas.errors import InputError
from parejas.evaluation.output import answer_line
from parejas.exporting.request import Format, Request
from parejas.similarity.scorer import Score
from parejas.store.files import WRITERS, Writer, rows_in, write_lines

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
        return {out / "data" / f"{split or 'train'}.parquet": WRITERS[".parquet"]}
    writer = WRITERS[f".{format}"]
    if out.suffix.lower() not in SUFFIXES:
        return {out / f"{name}.{format}": writer}
    return {out.with_stem(f"{out.stem}.{split}") if split else out: writer}


def _write_input(table: pa.Table, path: Path) -> None:
    write_lines(path, (f"{row['sentence1']}\t{row['sentence2']}" for row in rows_in(table)))


def _write_answers(table: pa.Table, path: Path) -> None:
    write_lines(path, (answer_line(Score(r["score"], r["confidence"])) for r in rows_in(table)))
