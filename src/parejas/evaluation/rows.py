"""Reads the rows of a table, as people save them: tab-separated, CSV, JSON Lines or Parquet."""

import csv
import itertools
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.csv as arrow_csv
lazy import pyarrow.parquet as pq

from parejas.corpus.streams import require_file, uncompressed_name
from parejas.corpus.text import MAX_LINE, UNDECODED, TextFile, json_object, numbered_lines
from parejas.errors import InputError
from parejas.evaluation.cells import Cells

Format = Literal["txt", "tsv", "csv", "jsonl", "parquet"]
FORMATS: dict[str, Format] = {
    ".tsv": "tsv",
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
}
SAMPLE = 200
MAX_TITLE_ROWS = 3
PARQUET_ROWS = 2000
_SPREADSHEETS = (".xlsx", ".xls", ".ods")
# What a spreadsheet makes of a cell with a quotation mark. No sentence is written that way.
_ESCAPED = re.compile(r'"[^"]*(?:""[^"]*)+"')
_NUMBER = re.compile(r"[+-]?(\d{1,20}([.,]\d*)?|[.,]\d+)([eE][+-]?\d\d?)?", re.ASCII)
_GUARDED = frozenset(["'=", "'+", "'-", "'@"])
_DECIMAL_COMMA = re.compile(r"\s*\d,\d+\s*")


class Row(NamedTuple):
    line: int  # where it starts; in Parquet, its number
    cells: dict[Any, Any]  # by name, or by position in a file of separated text


class RowFile:
    """Each pass over it reads the file again, in constant memory."""

    def __init__(self, path: Path, format: Format | None = None, name: str | None = None) -> None:
        self.path = require_file(path)
        self.name = name or str(path)
        suffix = uncompressed_name(path).suffix.lower()
        if suffix in _SPREADSHEETS and not format:
            raise InputError(f"{path} is a workbook. Save the sheet as CSV.")
        self.format: Format = format or FORMATS.get(suffix, "txt")
        self.named = self.format in ("jsonl", "parquet")
        self.separator = self._separator() if self.format == "csv" else "\t"

    def where(self, row: Row) -> str:
        return f"{self.name}, {'row' if self.format == 'parquet' else 'line'} {row.line}"

    def __iter__(self) -> Iterator[Row]:
        if self.format == "parquet":
            return self._parquet()
        if self.format == "jsonl":
            return self._json_lines()
        return self._csv() if self.format == "csv" else self._tabs()

    def require_fit(self, row: Row, header: Row, usual: Row) -> None:
        if misfit := self.misfit(row, header, usual):
            raise InputError(f"{self.where(row)}: {misfit}.")

    def misfit(self, row: Row, header: Row, usual: Row) -> str:
        """A separator inside a sentence or a number would shift the cells after it."""
        if len(row.cells) <= len(header.cells):
            return ""
        extra = max(filled(row), default=0) >= len(header.cells)
        # Some programs end every row with a separator, but one row that does so has been shifted.
        padded = len(row.cells) > len(usual.cells) and bool(filled(row))
        if extra or (padded and self.format == "csv"):
            return (
                f"{len(row.cells)} cells under a header of {len(header.cells)}. "
                "Put quotation marks around a sentence or number that holds the separator"
            )
        return ""

    def sample(self) -> list[Row]:
        """The first rows that hold something."""
        if rows := list(itertools.islice(filter(filled, self), SAMPLE)):
            return rows
        raise InputError(f"{self.name} is empty.")

    def plain_columns(self, line: int, width: int) -> list[Cells] | None:
        """The trimmed cells from `line` on, if every row has `width` that need no unquoting."""
        with TextFile(self.path) as file:
            text = "".join(file.read().split("\n", line - 1)[line - 1 :])
            if file.stream.damage or any(mark in text for mark in ('"', "\0", "\ufeff", *_GUARDED)):
                return None
        names = list(map(str, range(width)))
        try:
            table = arrow_csv.read_csv(
                pa.py_buffer(text.rstrip("\n").encode()),
                arrow_csv.ReadOptions(column_names=names),
                arrow_csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
                arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
            )
        except ValueError:  # Reading it row by row finds the line.
            return None
        return list(map(_trimmed, table.columns))

    def _lines(self) -> Iterator[tuple[int, str]]:
        for number, line in numbered_lines(self.path, self.name):
            if (not line.isascii() and UNDECODED.search(line)) or "\0" in line:
                raise InputError(
                    f"{self.name}, line {number}: bytes that are not text, or are in another "
                    "encoding. Save the file as UTF-8."
                )
            yield number, line

    def _first_lines(self) -> list[str]:
        return [line for _, line in itertools.islice(self._lines(), SAMPLE) if line.strip()]

    def _tabs(self) -> Iterator[Row]:
        # Never as CSV: in the task's files, a field often starts with a quote that nothing closes.
        cells = [cell for line in self._first_lines() for cell in line.split("\t") if cell]
        all_quoted = len(cells) > 2 and all(map(_is_quoted, cells))
        for number, line in self._lines():
            if '"' not in line and "'" not in line:
                yield Row(number, dict(enumerate(line.split("\t"))))
                continue
            plain = (
                cell[1:-1].replace('""', '"')
                if (all_quoted and _is_quoted(cell)) or _ESCAPED.fullmatch(cell)
                else cell
                for cell in line.split("\t")
            )
            yield _row(number, plain)

    def _separator(self) -> str:
        """The one that gives the largest share of rows the same number of cells."""
        csv.field_size_limit(MAX_LINE)
        sample = self._first_lines()
        if sample and (hint := re.fullmatch(r"sep=(.)", sample[0])):
            return hint[1]
        with_commas = [line for line in sample if "," in line]
        if with_commas and all(map(_DECIMAL_COMMA.fullmatch, with_commas)):
            return ";"  # One column of numbers, with decimal commas.

        def steadiness(separator: str) -> float:
            widths = Counter(map(len, csv.reader(sample, delimiter=separator)))
            return max((n / widths.total() for width, n in widths.items() if width > 1), default=0)

        return max("\t;|,", key=steadiness)

    def _csv(self) -> Iterator[Row]:
        lines = (line + "\n" for _, line in self._lines())
        reader = csv.reader(lines, delimiter=self.separator, strict=True, skipinitialspace=True)
        start = 1
        try:
            for cells in reader:
                if reader.line_num > start and any(self._holds_rows(c, len(cells)) for c in cells):
                    raise csv.Error("a quoted cell takes in the rows below it")
                yield _row(start, cells)
                start = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{self.name}, line {start}: not valid CSV ({error}). Look for a quotation mark "
                "that is not closed, or save the file with tabs, as .tsv."
            ) from None

    def _holds_rows(self, cell: str, width: int) -> bool:
        bare = re.compile(re.escape(self.separator) + r"(?=\S)")  # Prose puts a space after it.
        below = cell.split("\n")[1:]
        return bool(below) and all(len(bare.findall(line)) >= max(1, width - 1) for line in below)

    def _json_lines(self) -> Iterator[Row]:
        for number, line in self._lines():
            try:
                yield Row(number, json_object(line) if line.strip() else {})
            except ValueError as error:
                raise InputError(f"{self.name}, line {number}: {error}.") from None

    def batches(self) -> Iterator[Any]:
        """The Arrow batches of a Parquet file."""
        try:
            with pq.ParquetFile(self.path, buffer_size=1 << 20, pre_buffer=False) as file:
                yield from file.iter_batches(PARQUET_ROWS)
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{self.name} cannot be read as Parquet: {error}") from None

    def _parquet(self) -> Iterator[Row]:
        records = (record for batch in self.batches() for record in batch.to_pylist())
        return itertools.starmap(Row, enumerate(records, 1))


@contextmanager
def row_file(path: Path, format: Format | None = None) -> Iterator[RowFile]:
    """Also for a pipe, or "-" for standard input. Those are copied, to be read more than once."""
    piped = str(path) == "-"
    if not piped and not path.is_fifo():
        yield RowFile(path, format)
        return
    with tempfile.TemporaryDirectory(prefix="parejas-") as folder:
        copy = Path(folder, "stdin" if piped else path.name)
        with (
            nullcontext(sys.stdin.buffer) if piped else path.open("rb") as source,
            copy.open("wb") as target,
        ):
            shutil.copyfileobj(source, target)
        yield RowFile(copy, format, "standard input" if piped else str(path))


def _trimmed(column: pa.ChunkedArray) -> Cells:
    own = column.combine_chunks().dictionary_encode()
    distinct = np.fromiter(map(str.strip, own.dictionary.to_pylist()), object)
    places = np.from_dlpack(own.indices).astype(int)  # `to_numpy` would import pandas.
    cells: Cells = distinct[places]
    return cells


def _row(line: int, cells: Iterable[str]) -> Row:
    """Without the apostrophe that keeps a spreadsheet from taking a text for a formula."""
    return Row(line, {i: c[1:] if c[:2] in _GUARDED else c for i, c in enumerate(cells)})


def _is_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"'


def filled(row: Row) -> dict[Any, Any]:
    """The cells that hold something."""
    return {key: c for key, c in row.cells.items() if c is not None and str(c).strip()}


def header_in(sample: list[Row], is_header: Callable[[Row], object]) -> int | None:
    """Its position. Only titles, which are narrower, may stand above it."""
    for position, row in enumerate(sample[: MAX_TITLE_ROWS + 1]):
        if all(len(filled(title)) < len(row.cells) for title in sample[:position]) and is_header(
            row
        ):
            return position
    return None


def narrowest(rows: list[Row]) -> Row:
    return min(rows, key=lambda row: len(row.cells))


def as_number(cell: object) -> float | None:
    """A finite number, with a decimal point or a decimal comma."""
    text = str(cell).strip()
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
