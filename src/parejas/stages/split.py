"""Split: from documents to clean sentences, sorted by id for the shuffle."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from parejas.arrays import rows_of
from parejas.corpus.sentences import sentences_of
from parejas.ids import text_id
from parejas.report.figures import Step
from parejas.stages.job import Job
from parejas.stages.read import Documents
from parejas.stages.task import Receipt, Task, files, tallied, total
from parejas.store import tables


@dataclass(frozen=True)
class Split:
    files: list[str]
    count: int
    dropped: Counter[str]
    removed: Counter[str]

    def step(self, repeats: dict[str, int]) -> Step:
        return Step.of(
            self.count + self.dropped.total(), dict(self.dropped.most_common()) | repeats
        )


def split(job: Job, documents: Documents, filtered: bool = True) -> Split:
    shards = job.map(
        split_shard,
        ({"file": file, "number": number} for number, file in enumerate(documents.files)),
        catalogue=documents.catalogue,
        filtered=filtered,
    )
    dropped, removed = tallied(shards, "dropped"), tallied(shards, "removed")
    return Split(files(shards, "sentences"), total(shards, "sentences"), dropped, removed)


def split_shard(task: Task, file: str, number: int, catalogue: str, filtered: bool) -> Receipt:
    listed = task.shards.columns(catalogue, ["file", "row"])
    documents = task.shards.table(file).take(np.sort(listed["row"][listed["file"] == number]))
    dropped: Counter[str] = Counter()
    removed: Counter[str] = Counter()
    texts: list[str] = []
    counts = []
    for text in documents["text"].to_pylist():
        own = list(sentences_of(text, dropped, removed, filtered))
        texts += own
        counts.append(len(own))
    sentences = {
        "id": np.array(list(map(text_id, texts)), dtype=np.uint64),
        "document": np.repeat(documents["id"].to_numpy(), np.array(counts, dtype=int)),
        "position": np.arange(len(texts)),
        "text": np.array(texts, dtype=object),
    }
    task.write("sentences", tables.SPLIT, rows_of(sentences, np.argsort(sentences["id"])))
    return {"sentences": len(texts), "dropped": dropped, "removed": removed}
