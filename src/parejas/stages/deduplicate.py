"""Drop duplicates: each distinct sentence once, in the bucket of its id, with its occurrences."""

from dataclasses import dataclass

import numpy as np

from parejas.arrays import rows_of, run_starts
from parejas.mining.restrictions import summarise
from parejas.stages.job import Job
from parejas.stages.read import Documents
from parejas.stages.split import Split
from parejas.stages.task import Receipt, Task, files, total
from parejas.store import tables
from parejas.store.shards import Range, id_ranges

# A shuffle costs the square of the number of buckets, so past 64 they grow before they multiply.
SMALL_BUCKET, LARGE_BUCKET, USUAL_BUCKETS = 14_000, 50_000, 64


@dataclass(frozen=True)
class Sentences:
    buckets: list[str]
    occurrences: list[str]
    count: int


def deduplicate(job: Job, documents: Documents, split: Split) -> Sentences:
    count = max(min(split.count // SMALL_BUCKET, USUAL_BUCKETS), split.count // LARGE_BUCKET) + 1
    buckets = job.map(
        gather_sentences,
        ({"bounds": bounds} for bounds in id_ranges(count)),
        shards=split.files,
        catalogue=documents.catalogue,
    )
    return Sentences(
        files(buckets, "sentences"), files(buckets, "occurrences"), total(buckets, "sentences")
    )


def gather_sentences(task: Task, bounds: Range, shards: list[str], catalogue: str) -> Receipt:
    found = task.shards.in_range(shards, bounds)
    home = task.shards.look_up([catalogue], found["document"], ["source_id", "day", "side"])
    found |= {
        "source_id": home["source_id"],
        "first_day": home["day"],
        "last_day": home["day"],
        "sides": home["side"],
    }
    found = rows_of(found, np.lexsort((found["document"], found["first_day"], found["id"])))
    found = rows_of(found, np.union1d(run_starts(found["id"]), run_starts(found["document"])))
    task.write("occurrences", tables.OCCURRENCES, found)

    starts = run_starts(found["id"])
    sentences = rows_of(found, starts) | summarise(found, starts)
    sentences["length"] = np.array(list(map(len, sentences["text"])))
    task.write("sentences", tables.SENTENCES, sentences)
    return {"sentences": len(starts)}
