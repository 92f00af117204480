"""Split: from documents to sentences, sorted by id for the shuffle."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from parejas.arrays import rows_of
from parejas.corpus.sentences import usable_sentences
from parejas.errors import InputError
from parejas.ids import text_id
from parejas.stages.job import Job
from parejas.stages.read import Documents
from parejas.stages.task import Receipt, Task, files, total
from parejas.store import tables


@dataclass(frozen=True)
class Split:
    files: list[str]
    count: int
    dropped: Counter[str]


def split(job: Job, documents: Documents) -> Split:
    shards = job.map(
        split_shard,
        ({"file": file, "number": number} for number, file in enumerate(documents.files)),
        catalogue=documents.catalogue,
    )
    dropped = sum((Counter(shard["dropped"]) for shard in shards), Counter[str]())
    if not total(shards, "sentences"):
        raise InputError(f"No sentence is left to mine. These were dropped: {dict(dropped)}.")
    return Split(files(shards, "sentences"), total(shards, "sentences"), dropped)


def split_shard(task: Task, file: str, number: int, catalogue: str) -> Receipt:
    listed = task.shards.columns(catalogue, ["file", "row"])
    documents = task.shards.table(file).take(listed["row"][listed["file"] == number])
    dropped: Counter[str] = Counter()
    texts: list[str] = []
    counts = []
    for text in documents["text"].to_pylist():
        own = list(usable_sentences(text, dropped))
        texts += own
        counts.append(len(own))
    sentences = {
        "id": np.array(list(map(text_id, texts)), dtype=np.uint64),
        "document": np.repeat(documents["id"].to_numpy(), counts),
        "text": np.array(texts, dtype=object),
    }
    task.write("sentences", tables.SPLIT, rows_of(sentences, np.argsort(sentences["id"])))
    return {"sentences": len(texts), "dropped": dropped}
