"""Drop duplicates: each distinct sentence once, in the bucket of its id, with its occurrences."""

from dataclasses import dataclass

import numpy as np

from parejas.arrays import Columns, rows_of, run_starts
from parejas.mining import stories
from parejas.mining.restrictions import summarise
from parejas.stages.job import Job
from parejas.stages.read import Documents
from parejas.stages.split import Split
from parejas.stages.task import Receipt, Task, files, total
from parejas.store import tables
from parejas.store.shards import Range, id_ranges

# A shuffle costs the square of the number of buckets, so past 64 they grow before they multiply.
SMALL_BUCKET, LARGE_BUCKET, USUAL_BUCKETS = 14_000, 50_000, 64
BOILERPLATE = f"a line that its outlet has in {stories.REPEATED} articles or more"


@dataclass(frozen=True)
class Sentences:
    buckets: list[str]
    occurrences: list[str]
    stories: str
    count: int
    dropped: dict[str, int]
    syndicated: int  # documents that are a copy of another


def deduplicate(job: Job, documents: Documents, split: Split) -> Sentences:
    count = max(min(split.count // SMALL_BUCKET, USUAL_BUCKETS), split.count // LARGE_BUCKET) + 1
    ranges = [{"bounds": bounds} for bounds in id_ranges(count)]
    shared = {"shards": split.files, "catalogue": documents.catalogue}
    links = job.map(link_documents, ranges, **shared)
    found = job.once(
        find_stories, links=files(links, "links"), shards=split.files, catalogue=documents.catalogue
    )
    buckets = job.map(gather_sentences, ranges, story_file=found["files"]["stories"], **shared)
    distinct, repeated = total(buckets, "sentences"), total(buckets, "repeated")
    return Sentences(
        files(buckets, "sentences"),
        files(buckets, "occurrences"),
        found["files"]["stories"],
        distinct,
        {BOILERPLATE: repeated, "a sentence seen before": split.count - repeated - distinct},
        found["copies"],
    )


def _occurrences(task: Task, found: Columns, catalogue: str) -> Columns:
    """Each sentence once for each of its documents, with its place, earliest first."""
    home = task.shards.look_up([catalogue], found["document"], ["source_id", "day", "side"])
    found |= {
        "source_id": home["source_id"],
        "first_day": home["day"],
        "last_day": home["day"],
        "sides": home["side"],
    }
    found = rows_of(found, np.lexsort((found["document"], found["first_day"], found["id"])))
    return rows_of(found, np.union1d(run_starts(found["id"]), run_starts(found["document"])))


def link_documents(task: Task, bounds: Range, shards: list[str], catalogue: str) -> Receipt:
    found = task.shards.in_range(shards, bounds, ["id", "document"])
    task.write("links", tables.LINKS, stories.links(_occurrences(task, found, catalogue)))
    return {}


def find_stories(task: Task, links: list[str], shards: list[str], catalogue: str) -> Receipt:
    ids = task.shards.columns(catalogue, ["id"])["id"]
    sizes = np.zeros(len(ids), dtype=int)
    for shard in shards:
        own, counts = np.unique(
            task.shards.columns(shard, ["document"])["document"], return_counts=True
        )
        sizes[np.searchsorted(ids, own)] = counts
    story = stories.stories(ids, sizes, task.shards.joined(links, tables.LINKS))
    task.write("stories", tables.STORIES, {"id": ids, "story": story, "sentences": sizes})
    return {"copies": int((story != ids).sum())}


def gather_sentences(
    task: Task, bounds: Range, shards: list[str], catalogue: str, story_file: str
) -> Receipt:
    found = _occurrences(task, task.shards.in_range(shards, bounds), catalogue)
    found |= task.shards.look_up([story_file], found["document"], ["story", "sentences"])
    repeated = stories.repeated(found, "story")
    found = rows_of(found, ~repeated)
    task.write("occurrences", tables.OCCURRENCES, found)

    starts = run_starts(found["id"])
    sentences = rows_of(found, starts) | summarise(found, starts)
    sentences["alone"] = sentences["sentences"] == 1
    sentences["length"] = np.array(list(map(len, sentences["text"])), dtype=int)
    task.write("sentences", tables.SENTENCES, sentences)
    return {"sentences": len(starts), "repeated": int(repeated.sum())}
