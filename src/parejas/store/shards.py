"""The files that tasks exchange. Tasks name them by their path inside the run's state folder."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from parejas.arrays import Columns, Ints, groups_of, rows_of, stacked
from parejas.store.atomic import whole

Range = Sequence[int]  # the lowest and the highest id of a bucket


def id_ranges(count: int) -> list[Range]:
    """Ids are hashes, so equal ranges hold equal shares."""
    return [((i << 64) // count, ((i + 1) << 64) // count - 1) for i in range(count)]


def span(ids: Ints, bounds: Range) -> slice:
    """The rows of sorted `ids` that lie in a range."""
    low, high = np.array(bounds, dtype=np.uint64)
    return slice(int(np.searchsorted(ids, low)), int(np.searchsorted(ids, high, side="right")))


class Shards:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write(self, name: str, schema: pa.Schema, columns: Mapping[str, Any]) -> str:
        arrays = [_to_arrow(columns[field.name], field.type) for field in schema]
        with whole(self.folder / name) as partial, pa.ipc.new_file(str(partial), schema) as file:
            file.write_batch(pa.record_batch(arrays, schema))
        return name

    def table(self, name: str) -> pa.RecordBatch:
        """Mapped, so a task pays only for the rows that it touches."""
        with pa.memory_map(str(self.folder / name)) as file:
            return pa.ipc.open_file(file).get_batch(0)

    def columns(self, name: str, only: Iterable[str] = ()) -> Columns:
        table = self.table(name)
        return {column: _to_numpy(table[column]) for column in only or table.column_names}

    def joined(self, names: Sequence[str], schema: pa.Schema) -> Columns:
        """The rows of any number of files."""
        empty = _all_to_numpy(pa.RecordBatch.from_pylist([], schema))
        return stacked([empty, *map(self.columns, names)])

    def in_range(self, names: Sequence[str], bounds: Range, only: Sequence[str] = ()) -> Columns:
        """A bucket's share of files that are sorted by id: the receiving end of a shuffle."""
        tables = map(self.table, names)
        parts = (table[span(table["id"].to_numpy(), bounds)] for table in tables)
        return stacked([_all_to_numpy(part.select(only) if only else part) for part in parts])

    def look_up(self, buckets: Sequence[str], ids: Ints, only: Sequence[str]) -> Columns:
        """The first row with each of `ids`, from the files of `id_ranges(len(buckets))`."""
        lows = np.array([low for low, _ in id_ranges(len(buckets))], dtype=np.uint64)
        homes = np.searchsorted(lows, ids, side="right") - 1
        groups = groups_of(homes) or [homes]
        parts = []
        for group in groups:
            table = self.table(buckets[homes[group[0]] if len(group) else 0])
            rows = np.searchsorted(table["id"].to_numpy(), ids[group])
            parts.append(_all_to_numpy(table.select(only).take(rows)))
        return rows_of(stacked(parts), np.argsort(np.concatenate(groups)))


def _to_arrow(values: Any, kind: pa.DataType) -> pa.Array:
    if not pa.types.is_list(kind):
        return pa.array(values, kind)
    offsets = np.arange(len(values) + 1, dtype=np.int32) * values.shape[1]
    return pa.ListArray.from_arrays(
        offsets, values.astype(kind.value_type.to_pandas_dtype()).ravel()
    )


def _to_numpy(array: pa.Array) -> Any:
    if pa.types.is_list(array.type):  # Every row of ours has the same length.
        return array.flatten().to_numpy().reshape(len(array), -1 if len(array) else 0)
    return array.to_numpy(zero_copy_only=False)


def _all_to_numpy(table: pa.RecordBatch) -> Columns:
    return {name: _to_numpy(table[name]) for name in table.column_names}
