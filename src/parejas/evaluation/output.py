"""Writes a file of pairs back with its scores, row for row."""

import csv
import io
import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

lazy import pyarrow as pa
lazy import pyarrow.parquet as pq

from parejas.corpus.formats.fields import column_name
from parejas.corpus.streams import uncompressed_name
from parejas.evaluation.answers import score_column
from parejas.evaluation.pairs import PairFile
from parejas.evaluation.rows import Format, Row, filled
lazy from parejas.similarity.scorer import Score

type Scored = Iterator[tuple[Row, Score | None]]
# A dash of dialogue or a negative number is no formula, and stays as it is.
_FORMULA = re.compile(r"\s*(=|[+\-@].{0,200}?([A-Za-z]\(|\|.{0,200}!))", re.DOTALL)


def set_name(path: Path) -> str:
    """The NAME of STS.input.NAME.txt, or of NAME.csv."""
    stem = uncompressed_name(path).stem
    return re.sub(r"(?i)^STS\w*\.(input|gs|output)\.|\.es$", "", stem)


def output_format(file: PairFile) -> Format:
    """Tab-separated pairs without a header are in the task's format, whatever the file's name."""
    return "txt" if file.rows.format == "tsv" and not file.header else file.rows.format


def output_name(file: PairFile) -> str:
    name, format = set_name(file.rows.path), output_format(file)
    return f"STS.output.{name}.es.txt" if format == "txt" else f"{name}.scored.{format}"


def write_scored(file: PairFile, scores: Iterator[Score], out: IO[bytes], format: Format) -> None:
    """`scores` has one for each of the file's pairs."""
    scored = ((row, next(scores) if pair else None) for row, pair in file)
    added = _new_columns(file)
    if format == "parquet":
        _write_parquet(file, scored, added, out)
        return
    # JSON can hold half of a character, and this escapes it as it came.
    text = io.TextIOWrapper(out, "utf-8", errors="backslashreplace", newline="")
    try:
        if format == "txt":
            text.writelines(answer_line(score) + "\n" for _, score in scored)
        elif format == "jsonl":
            text.writelines(_json_lines(file, scored, added))
        elif format == "csv":
            csv.writer(text, lineterminator="\n").writerows(_table(file, scored, added))
        else:
            text.writelines("\t".join(cells) + "\n" for cells in _table(file, scored, added))
    finally:
        text.detach()


def _new_columns(file: PairFile) -> list[str]:
    """Names that take the place of no column, and that `evaluate` cannot mistake for gold."""
    taken = set(map(column_name, file.names.values()))
    if score_column(file.names) is None and not taken & {"confidence", "parejasscore"}:
        return ["score", "confidence"]
    suffixes = itertools.chain([""], (f"_{number}" for number in itertools.count(2)))
    names = ([f"parejas_score{suffix}", f"parejas_confidence{suffix}"] for suffix in suffixes)
    return next(both for both in names if taken.isdisjoint(map(column_name, both)))


def answer_line(score: Score | None) -> str:
    return "\t".join(_figures(score)).rstrip()


def _figures(score: Score | None) -> list[str]:
    if score is None:
        return []
    return [f"{score.score:.3f}", "" if score.confidence is None else f"{score.confidence:.0f}"]


def _table(file: PairFile, scored: Scored, added: list[str]) -> Iterator[list[str]]:
    for row, score in scored:
        cells = [f"'{cell}" if _FORMULA.match(cell) else cell for cell in row.cells.values()]
        if score or row == file.header:
            yield (cells + [""] * file.width)[: file.width] + (_figures(score) or added)
        else:
            yield cells if filled(row) and not cells[0].startswith("sep=") else []


def _json_lines(file: PairFile, scored: Scored, added: list[str]) -> Iterator[str]:
    whole = (record for batch in file.rows.batches() for record in batch.to_pylist())
    for row, score in scored:
        record = next(whole) if file.rows.format == "parquet" else row.cells
        if record:
            record = record | dict(zip(added, score or (None, None), strict=True))
        yield (json.dumps(record, ensure_ascii=False, default=str) if record else "") + "\n"


def _write_parquet(file: PairFile, scored: Scored, added: list[str], out: IO[bytes]) -> None:
    original = pq.read_schema(file.rows.path)
    schema = pa.schema([*original, *((name, pa.float64()) for name in added)], original.metadata)
    with pq.ParquetWriter(out, schema, compression="zstd") as writer:
        for batch in file.rows.batches():
            own: list[Any] = [s or (None, None) for _, s in itertools.islice(scored, len(batch))]
            columns = [pa.array(column, pa.float64()) for column in zip(*own, strict=True)]
            writer.write_batch(pa.record_batch([*batch.columns, *columns], schema))
