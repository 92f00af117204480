"""The files that tasks exchange. Each is named by its checksum, and so never changes."""

import hashlib
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pyarrow as pa
from xxhash import xxh3_128

from parejas.arrays import Columns, Flags, Ints, stacked
from parejas.errors import ParejasError
from parejas.store.storage import Storage
from parejas.store.tables import Table

Range = Sequence[int]  # the lowest and the highest key of a bucket
# Each is a sorted table, in one file for each of `id_ranges`. The first that has an id counts.
Segments = Sequence[Sequence[str]]


class Damaged(ParejasError):
    """A stored file is missing, or does not match its checksum."""

    @property
    def name(self) -> str:
        return str(self.args[0])

    def __str__(self) -> str:
        return f"{self.name} is damaged or missing. parejas clean repairs a run."


def id_ranges(count: int, keys: int = 1 << 64) -> list[Range]:
    """Ids are hashes, so equal ranges hold equal shares."""
    return [(i * keys // count, (i + 1) * keys // count - 1) for i in range(count)]


def covering(segment: Sequence[str], bounds: Range) -> list[str]:
    """The files of a segment that may hold ids in a range."""
    ranges = zip(segment, id_ranges(len(segment)), strict=True)
    return [file for file, (low, high) in ranges if low <= bounds[1] and bounds[0] <= high]


def span(keys: Ints, bounds: Range) -> slice:
    """The rows of sorted `keys` that lie in a range."""
    low, high = np.array(bounds, dtype=keys.dtype)
    return slice(int(np.searchsorted(keys, low)), int(np.searchsorted(keys, high, side="right")))


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return digest_of(file)


def digest_of(file: Any) -> str:
    return hashlib.file_digest(file, xxh3_128).hexdigest()


@dataclass(frozen=True)
class Shards:
    storage: Storage

    def save(self, kind: str, suffix: str, write: Callable[[Path], object]) -> str:
        """Store the file that `write` makes, and return its name."""
        partial = self.storage.scratch() / secrets.token_hex(16)
        try:
            write(partial)
            name = f"shards/{kind}/{checksum(partial)}.{suffix}"
            self.storage.take(partial, name)
        finally:
            partial.unlink(missing_ok=True)
        return name

    def write(self, table: Table, rows: Mapping[str, Any] | pa.Table) -> str:
        return self.save(table.name, "arrow", lambda path: write_arrow(str(path), table, rows))

    def file(self, name: str) -> Path:
        """A sound copy on this machine."""
        for _ in range(2):
            try:
                facts = (path := self.storage.local(name)).stat()
            except FileNotFoundError:
                break
            if _matches(path, facts.st_ino, facts.st_size, facts.st_ctime_ns):
                return path
            self.storage.drop_copies([name])
        raise Damaged(f"{self.storage}/{name}")

    def is_sound(self, name: str) -> bool:
        self.storage.drop_copies([name])
        try:
            return bool(self.file(name))
        except Damaged:
            return False

    def table(self, name: str) -> pa.RecordBatch:
        """Mapped, so a task pays only for the rows that it touches."""
        with pa.memory_map(str(self.file(name))) as file:
            return pa.ipc.open_file(file).get_batch(0)

    def columns(self, name: str, only: Sequence[str] = ()) -> Columns:
        return as_columns(self.table(name), only)

    def joined(self, names: Sequence[str], table: Table) -> Columns:
        """The rows of any number of files."""
        parts = (self.columns(name, table.schema.names) for name in names)
        return stacked([as_columns(table.schema.empty_table()), *parts])

    def in_range(
        self, names: Sequence[str], bounds: Range, table: Table, only: Sequence[str] = ()
    ) -> pa.Table:
        """A bucket's share of sorted files: the receiving end of a shuffle."""
        wanted = list(only or table.schema.names)
        parts = [table.schema.empty_table().select(wanted)]
        for batch in map(self.table, names):
            rows = span(batch[table.key].to_numpy(), bounds)
            # `take` copies, which frees the file. A slice would keep thousands of them mapped.
            parts.append(pa.table(batch.select(wanted).take(np.arange(rows.start, rows.stop))))
        return pa.concat_tables(parts)

    def holds(self, segments: Segments, ids: Ints) -> Flags:
        held = np.zeros(len(ids), dtype=bool)
        for positions, _, _ in self._find(segments, ids):
            held[positions] = True
        return held

    def rows(self, segments: Segments, ids: Ints, only: Sequence[str]) -> pa.Table:
        """The first row with each of `ids`, all of which exist."""
        parts, order = [self.table(segments[0][0]).select(only)[:0]], [np.empty(0, dtype=int)]
        for positions, batch, rows in self._find(segments, ids):
            parts.append(batch.select(only).take(rows))
            order.append(positions)
        assert sum(map(len, order)) == len(ids), "A row is missing from the run."
        return pa.Table.from_batches(parts).take(np.argsort(np.concatenate(order)))

    def look_up(self, segments: Segments, ids: Ints, only: Sequence[str]) -> Columns:
        return as_columns(self.rows(segments, ids, only))

    def _find(self, segments: Segments, ids: Ints) -> Iterator[tuple[Ints, pa.RecordBatch, Ints]]:
        """Positions in `ids`, with the file and the rows that hold them."""
        waiting = np.argsort(ids)
        for segment in segments:
            wanted, found = ids[waiting], np.zeros(len(waiting), dtype=bool)
            for name, bounds in zip(segment, id_ranges(len(segment)), strict=True):
                own = span(wanted, bounds)
                if own.start < own.stop and len(batch := self.table(name)):
                    known = batch["id"].to_numpy()
                    rows = np.minimum(np.searchsorted(known, wanted[own]), len(known) - 1)
                    found[own] = known[rows] == wanted[own]
                    yield waiting[own][found[own]], batch, rows[found[own]]
            waiting = waiting[~found]


@lru_cache(maxsize=100_000)
def _matches(path: Path, *version: int) -> bool:
    return checksum(path) == PurePosixPath(path).stem


def write_arrow(sink: Any, table: Table, rows: Mapping[str, Any] | pa.Table) -> None:
    arrays = [_to_arrow(rows[field.name], field.type) for field in table.schema]
    with pa.ipc.new_file(sink, table.schema) as file:
        file.write_batch(pa.record_batch(arrays, table.schema))


def as_columns(rows: pa.RecordBatch | pa.Table, only: Iterable[str] = ()) -> Columns:
    return {name: _to_numpy(rows[name]) for name in only or rows.column_names}


def _to_arrow(values: Any, kind: pa.DataType) -> pa.Array:
    if isinstance(values, pa.ChunkedArray):
        return values.combine_chunks()
    if not pa.types.is_list(kind):
        return pa.array(values, kind)
    offsets = np.arange(len(values) + 1, dtype=np.int32) * values.shape[1]
    return pa.ListArray.from_arrays(
        offsets, values.astype(kind.value_type.to_pandas_dtype()).ravel()
    )


def _to_numpy(array: pa.Array | pa.ChunkedArray) -> Any:
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    if pa.types.is_list(array.type):  # Every row of ours has the same length.
        return array.flatten().to_numpy().reshape(len(array), -1 if len(array) else 0)
    return array.to_numpy(zero_copy_only=False)
