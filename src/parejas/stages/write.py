"""Write: the selected pairs as Parquet, and what has changed in them since the last increment."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from parejas.arrays import Columns, Ints, rows_of, stacked
from parejas.ids import text_id
from parejas.stages.job import Job
from parejas.stages.provenance import Provenance
from parejas.stages.select import Selected
from parejas.stages.task import Receipt, Task
from parejas.store import tables

PAIRS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Written:
    file: str
    history: str
    kinds: Counter[str]
    added: int
    withdrawn: int


def write(job: Job, provenance: Provenance, selected: Selected) -> Written:
    done = job.once(
        write_pairs,
        selected=selected.file,
        provenance=vars(provenance),
        history=job.earlier(tables.HISTORY),
        increment=job.number,
    )
    pairs, history = done["files"]["pairs"], done["files"]["history"]
    return Written(pairs, history, Counter(done["kinds"]), done["added"], done["withdrawn"])


def write_pairs(
    task: Task, selected: str, provenance: Receipt, history: list[str], increment: int
) -> Receipt:
    pairs, kinds = task.shards.columns(selected), Counter[str]()
    hashes: list[int] = []

    def fill(path: Path) -> None:
        with pq.ParquetWriter(path, tables.PAIRS, compression="zstd") as file:
            for start in range(0, len(pairs["id"]), PAIRS_AT_ONCE):
                part = rows_of(pairs, slice(start, start + PAIRS_AT_ONCE))
                file.write_table(table := Provenance(**provenance).pairs(task.shards, part))
                kinds.update(table["kind"].to_pylist())
                rows = (row for batch in table.to_batches(1000) for row in batch.to_pylist())
                hashes.extend(text_id(json.dumps(row, default=str)) for row in rows)

    task.files["pairs"] = task.shards.save("pairs", "parquet", fill)
    before = task.shards.joined(history, tables.HISTORY)
    had = before["id"][before["ended"] == tables.OPEN]
    rows = np.array(hashes, dtype=np.uint64)
    task.write(tables.HISTORY, _continued(before, pairs["id"], rows, increment))
    added, withdrawn = ~np.isin(pairs["id"], had), ~np.isin(had, pairs["id"])
    return {"kinds": kinds, "added": int(added.sum()), "withdrawn": int(withdrawn.sum())}


def _continued(history: Columns, ids: Ints, rows: Ints, increment: int) -> Columns:
    current = history["ended"] == tables.OPEN
    ended = np.where(current & ~np.isin(history["row"], rows), increment, history["ended"])
    new = rows_of({"id": ids, "row": rows}, ~np.isin(rows, history["row"][current]))
    for name, value in {"added": increment, "ended": tables.OPEN}.items():
        new[name] = np.full(len(new["id"]), value, dtype=np.int32)
    return stacked([history | {"ended": ended}, new])
