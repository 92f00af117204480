"""Write: the selected pairs, as Parquet."""

from collections import Counter
from dataclasses import dataclass

import pyarrow.parquet as pq

from parejas.stages.job import Job
from parejas.stages.provenance import Provenance
from parejas.stages.select import Selected
from parejas.stages.task import Receipt, Task, files, tallied
from parejas.store.atomic import whole
from parejas.store.shards import Range, id_ranges

PAIRS_PER_FILE = 200_000


@dataclass(frozen=True)
class Written:
    files: list[str]
    kinds: Counter[str]


def write(job: Job, provenance: Provenance, selected: Selected) -> Written:
    parts = job.map(
        write_part,
        ({"bounds": bounds} for bounds in id_ranges(selected.count // PAIRS_PER_FILE + 1)),
        selected=selected.file,
        provenance=vars(provenance),
    )
    return Written(files(parts, "pairs"), tallied(parts, "kinds"))


def write_part(task: Task, bounds: Range, selected: str, provenance: Receipt) -> Receipt:
    table = Provenance(**provenance).pairs(task.shards, task.shards.in_range([selected], bounds))
    with whole(task.shards.folder / task.name("pairs", "parquet")) as partial:
        pq.write_table(table, partial, compression="zstd")
    return {"kinds": Counter(table["kind"].to_pylist())}
