"""Parquet, a few row groups at a time. It knows the layout of `wikimedia/wikipedia`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

lazy import pyarrow as pa
lazy import pyarrow.parquet as pq

from parejas.corpus.formats.fields import Row, as_id, records_of
from parejas.corpus.formats.records import Broken, Filtered, Piece, Record, Records
from parejas.corpus.streams import COMPRESSED, MAX_EXPANSION, Stream, expands_too_far
from parejas.corpus.wiki.pages import DISAMBIGUATION, disambiguates
from parejas.errors import InputError

WIKIMEDIA_COLUMNS = ["id", "url", "title", "text"]
ROWS_AT_ONCE = 64


def parts(path: Path, size: int) -> list[list[int]]:
    """Row groups, in runs of about `size` bytes."""
    if path.suffix.lower() in COMPRESSED:  # Each part would unpack all of it.
        return []
    with _open(path) as file:
        count = file.num_row_groups
    step = max(1, count * size // path.stat().st_size)
    return [list(range(start, min(count, start + step))) for start in range(0, count, step)]


def read(piece: Piece) -> Records:
    with _open(piece.path) as file:
        wikimedia = file.schema_arrow.names == WIKIMEDIA_COLUMNS
        for record in records_of(_rows(file, piece), piece):
            if wikimedia and isinstance(record, Record) and ".wikipedia.org/" in (record.url or ""):
                if disambiguates(record.title or "", record.text):
                    yield Filtered(DISAMBIGUATION)
                    continue
                record = record._replace(page_id=as_id(record.id))
            yield record


def _open(path: Path) -> Any:
    try:
        # pandas users often give ".gz" to a file that is only compressed inside.
        with path.open("rb") as file:
            packed = path.suffix.lower() in COMPRESSED and file.read(4) != b"PAR1"
        source: Any = path
        if packed:
            with Stream(path) as stream:
                source = pa.BufferReader(stream.readall())
        return pq.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} cannot be read as Parquet: {error}") from None


def _rows(file: Any, piece: Piece) -> Iterator[Row | Broken]:
    groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
    for index in piece.part or range(len(groups)):
        group, number = groups[index], sum(group.num_rows for group in groups[:index])
        packed = sum(group.column(n).total_compressed_size for n in range(group.num_columns))
        try:
            if expands_too_far(packed, group.total_byte_size):
                raise ValueError(f"it expands past the limit of {MAX_EXPANSION} times its size")
            for batch in file.iter_batches(ROWS_AT_ONCE, [index], use_threads=False):
                for cells in batch.to_pylist():
                    yield Row(f"row {(number := number + 1)}", cells)
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            yield Broken(f"row {number + 1}", "a damaged group of rows", str(error)[:200], packed)
