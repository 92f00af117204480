"""Tables that grow: each increment adds a sorted segment, and small segments are merged."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from parejas.arrays import Flags
from parejas.stages.catalogue import are_live
from parejas.stages.task import Receipt, Task, files, total
from parejas.stages.tasks import Tasks
from parejas.store import tables
from parejas.store.manifest import Segment
from parejas.store.shards import Range, id_ranges
from parejas.store.tables import Table

GROWING = {
    table.name: table
    for table in (tables.DOCUMENTS, tables.SENTENCES, tables.SKETCHES, tables.SCORES, tables.TWINS)
}
ROWS_PER_FILE = {"documents": 2000, "sentences": 50_000, "sketches": 50_000}
PAIRS_PER_FILE = 500_000
RATIO = 2  # A segment has over this many times the rows of all the newer ones.


def merged(
    tasks: Tasks,
    table: Table,
    sources: Sequence[str],
    rows: int,
    live: Sequence[str] = (),
    keys: int = 1 << 64,
) -> Segment:
    """One segment from sorted files of about `rows` rows. Of equal ids, the first stays.

    With `live`, which is the catalogue or the occurrences, rows for anything else are dropped.
    """
    count = min(keys, rows // ROWS_PER_FILE.get(table.name, PAIRS_PER_FILE) + 1)
    parts = tasks.map(
        merge_range,
        ({"bounds": bounds} for bounds in id_ranges(count, keys)),
        name=table.name,
        sources=sources,
        live=live,
    )
    return Segment(files=files(parts, table.name), rows=total(parts, "rows"))


def merge_range(
    task: Task, bounds: Range, name: str, sources: list[str], live: list[str]
) -> Receipt:
    table = GROWING[name]
    rows = task.shards.in_range(sources, bounds, table)
    kept = np.unique(rows["id"].to_numpy(), return_index=True)[1]
    if live:
        kept = kept[_alive(task, table, rows, live)[kept]]
    kept = kept[np.argsort(rows[table.key].to_numpy()[kept], kind="stable")]
    task.write(table, rows.take(pa.array(kept, pa.int64())))
    return {"rows": len(kept)}


def _alive(task: Task, table: Table, rows: pa.Table, live: list[str]) -> Flags:
    if table is tables.DOCUMENTS:
        return are_live(task.shards, live[0], rows["id"].to_numpy())
    ends = ["first", "second"] if "first" in rows.column_names else ["id"]
    alive: Flags = np.all([task.shards.holds([live], rows[e].to_numpy()) for e in ends], axis=0)
    return alive


def due_for_merging(sizes: Sequence[int]) -> int:
    """How many of the newest segments to make one, so that there are only ever a few."""
    newer = np.cumsum(sizes)
    return max((i + 1 for i in range(1, len(sizes)) if sizes[i] <= RATIO * newer[i - 1]), default=0)
