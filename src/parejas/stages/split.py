"""Split: from the new documents to clean sentences, sorted by id for the shuffle."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from parejas.arrays import rows_of
from parejas.corpus.sentences import sentences_of
from parejas.ids import text_id
from parejas.stages.catalogue import are_live
from parejas.stages.isolation import KILLER, killers_in
from parejas.stages.job import Job
from parejas.stages.read import Documents
from parejas.stages.reading import document_name
from parejas.stages.segments import merged
from parejas.stages.task import Receipt, Task, files, tallied, total
from parejas.store import tables
from parejas.store.manifest import Segment

KEPT = "kept"


@dataclass(frozen=True)
class Split:
    files: list[str]
    count: int
    documents: list[Segment]  # all that the run has
    totals: Counter[str]  # of the whole run: the sentences `KEPT`, and the others by reason
    removed: Counter[str]
    killers: list[str]

    @property
    def dropped(self) -> dict[str, int]:
        return {reason: count for reason, count in self.totals.most_common() if reason != KEPT}

    @property
    def problems(self) -> list[str]:
        return [f"{name}: skipped, {KILLER}" for name in self.killers]


def split(job: Job, documents: Documents, filtered: bool = True) -> Split:
    again = "split" in job.order.redo
    new = job.map(
        split_new,
        ({"file": file, "number": number} for number, file in enumerate(documents.shards)),
        fresh=documents.fresh,
        filtered=filtered,
    )
    stored = job.earlier(tables.DOCUMENTS) if again else []
    shards = new + job.map(
        split_stored, ({"file": file} for file in stored), catalogue=documents.catalogue
    )
    count = total(shards, "sentences")
    kept = merged(job, tables.DOCUMENTS, files(new, "documents"), documents.added)
    return Split(
        files(shards, "split"),
        count,
        [kept, *job.before.tables.get("documents", [])],
        job.added_to("split", tallied(shards, "dropped") | Counter({KEPT: count}), again),
        job.added_to("removed", tallied(shards, "removed"), again),
        killers_in(shards),
    )


def split_new(task: Task, file: str, number: int, fresh: str, filtered: bool) -> Receipt:
    rows = task.shards.in_range([fresh], [number, number], tables.FRESH)["row"].combine_chunks()
    documents = pa.table(task.shards.table(file).take(rows))
    task.write(tables.DOCUMENTS, documents.sort_by("id"))
    return _split(task, documents, filtered)


def split_stored(task: Task, file: str, catalogue: str) -> Receipt:
    documents = pa.table(task.shards.table(file))
    live = are_live(task.shards, catalogue, documents["id"].to_numpy())
    return _split(task, documents.filter(pa.array(live, pa.bool_())), filtered=True)


def _split(task: Task, documents: pa.Table, filtered: bool) -> Receipt:
    dropped: Counter[str] = Counter()
    removed: Counter[str] = Counter()
    texts: list[str] = []
    owners: list[int] = []
    rows = documents.select(["source", "record", "id", "text"]).to_pylist()
    for row in task.risking(rows, lambda r: document_name(r["source"], r["record"], r["id"])):
        texts += sentences_of(row["text"], dropped, removed, filtered)
        owners += [row["id"]] * (len(texts) - len(owners))
    sentences = {
        "id": np.array(list(map(text_id, texts)), dtype=np.uint64),
        "document": np.array(owners, dtype=np.uint64),
        "position": np.arange(len(texts)),
        "text": np.array(texts, dtype=object),
    }
    task.write(tables.SPLIT, rows_of(sentences, np.argsort(sentences["id"])))
    return {"sentences": len(texts), "dropped": dropped, "removed": removed}
