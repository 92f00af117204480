"""Write: the pairs that reach the minimum score, as Parquet."""

from collections import Counter
from dataclasses import asdict, dataclass

import pyarrow.parquet as pq

from parejas.arrays import rows_of, stacked
from parejas.ids import pair_ids
from parejas.stages.job import Job
from parejas.stages.provenance import Provenance
from parejas.stages.scoring import Scored
from parejas.stages.task import Receipt, Task, files, total
from parejas.store import tables
from parejas.store.atomic import whole
from parejas.store.shards import Range, id_ranges

PAIRS_PER_FILE = 200_000


@dataclass(frozen=True)
class Written:
    files: list[str]
    kinds: Counter[str]


def write(job: Job, provenance: Provenance, scored: Scored) -> Written:
    count = total(scored.receipts, "hits") // PAIRS_PER_FILE + 1
    parts = job.map(
        write_part,
        ({"bounds": bounds} for bounds in id_ranges(count)),
        scored=scored.files,
        provenance=asdict(provenance),
        min_score=job.settings.min_score,
    )
    return Written(files(parts, "pairs"), sum((Counter(p["kinds"]) for p in parts), Counter()))


def write_part(
    task: Task, bounds: Range, scored: list[str], provenance: Receipt, min_score: float
) -> Receipt:
    parts = []
    for pairs in map(task.shards.columns, scored):
        ids = pair_ids(pairs["first"], pairs["second"])
        wanted = (pairs["score"] >= min_score) & (bounds[0] <= ids) & (ids <= bounds[1])
        parts.append(rows_of(pairs, wanted))
    table = tables.PAIRS.empty_table()
    if parts:
        table = Provenance(**provenance).pairs(task.shards, stacked(parts))
    with whole(task.shards.folder / task.name("pairs", "parquet")) as partial:
        pq.write_table(table, partial, compression="zstd")
    return {"kinds": Counter(table["kind"].to_pylist())}
