"""Drop duplicates: each distinct sentence once, with where it occurs in the whole run.

What is boilerplate or a syndicated copy depends on every document, so each increment works that out
again, from ids alone. A run in many increments then agrees with one made at once.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from parejas.arrays import Columns, rows_of, run_starts, stacked
from parejas.mining import stories
from parejas.mining.restrictions import Restrictions, summarise
from parejas.report.figures import Step
from parejas.stages.catalogue import are_live, is_counted
from parejas.stages.job import Job
from parejas.stages.read import Documents
from parejas.stages.split import Split
from parejas.stages.task import Receipt, Task, files, total
from parejas.store import tables
from parejas.store.manifest import Segment
from parejas.store.shards import Range, Shards, as_columns, covering, id_ranges

# A shuffle costs the square of the number of buckets, so past 64 they grow before they multiply.
SMALL_BUCKET, LARGE_BUCKET, USUAL_BUCKETS = 14_000, 50_000, 64
BOILERPLATE = f"a line that its outlet has in {stories.REPEATED} articles or more"
GONE = "its document was replaced or forgotten"


@dataclass(frozen=True)
class Sentences:
    texts: list[str]  # of those that the run did not have
    added: int
    occurrences: Segment
    places: Segment  # of those that count
    stories: str
    stored: int  # with boilerplate
    gone: Counter[str]
    step: Step
    syndicated: int  # documents that are a copy of another

    @property
    def count(self) -> int:
        return self.places.rows


def deduplicate(job: Job, documents: Documents, split: Split) -> Sentences:
    again = "split" in job.order.redo
    earlier = Segment(files=[], rows=0) if again else job.before.only("occurrences")
    rows = earlier.rows + split.count
    ranges = id_ranges(max(min(rows // SMALL_BUCKET, USUAL_BUCKETS), rows // LARGE_BUCKET) + 1)
    shared = {"catalogue": documents.catalogue, "restrictions": job.restrictions}
    gathered = job.map(
        gather_occurrences,
        ({"bounds": own, "earlier": covering(earlier.files, own)} for own in ranges),
        shards=split.files,
        **shared,
    )
    occurrences = files(gathered, "occurrences")
    found = job.once(
        find_stories, links=files(gathered, "links"), sizes=files(gathered, "sizes"), **shared
    )
    places = job.map(
        place_sentences,
        (
            {"file": file, "bounds": own, "earlier": covering(job.earlier(tables.PLACES), own)}
            for file, own in zip(occurrences, ranges, strict=True)
        ),
        story_file=found["files"]["stories"],
        **shared,
    )
    distinct = total(places, "sentences")
    gone = job.added_to("gone", {GONE: total(gathered, "gone")}, again)
    dropped = {
        **split.dropped,
        **gone,
        "its document has no date": total(gathered, "undated"),
        BOILERPLATE: total(places, "repeated"),
    }
    dropped["a sentence seen before"] = split.totals.total() - sum(dropped.values()) - distinct
    return Sentences(
        texts=[receipt["files"]["texts"] for receipt in gathered if receipt["added"]],
        added=total(gathered, "added"),
        occurrences=Segment(files=occurrences, rows=total(gathered, "occurrences")),
        places=Segment(files=files(places, "places"), rows=distinct),
        stories=found["files"]["stories"],
        stored=total(gathered, "distinct"),
        gone=gone,
        step=Step.of(split.totals.total(), dropped),
        syndicated=found["copies"],
    )


def placed(shards: Shards, found: Columns, catalogue: str, restrictions: Receipt) -> Columns:
    """The occurrences that count, each with its place: by sentence, and then earliest first."""
    home = shards.look_up([[catalogue]], found["document"], ["source_id", "day", "side"])
    found = found | {
        "source_id": home["source_id"],
        "first_day": home["day"],
        "last_day": home["day"],
        "sides": home["side"],
    }
    found = rows_of(found, is_counted(home["day"], Restrictions(**restrictions)))
    return rows_of(found, np.lexsort((found["document"], found["first_day"], found["id"])))


def telling(shards: Shards, found: Columns, story_file: str) -> Columns:
    """Placed occurrences with their stories, and without boilerplate."""
    found = found | shards.look_up([[story_file]], found["document"], ["story", "sentences"])
    return rows_of(found, ~stories.repeated(found, "story"))


def gather_occurrences(
    task: Task,
    bounds: Range,
    earlier: list[str],
    shards: list[str],
    catalogue: str,
    restrictions: Receipt,
) -> Receipt:
    old = as_columns(task.shards.in_range(earlier, bounds, tables.OCCURRENCES))
    split = task.shards.in_range(shards, bounds, tables.SPLIT)
    new = as_columns(split, ["id", "document"])
    ids, firsts = np.unique(new["id"], return_index=True)
    unknown = firsts[~np.isin(ids, old["id"])]
    task.write(tables.TEXTS, split.take(pa.array(unknown, pa.int64())))

    live = are_live(task.shards, catalogue, old["document"])
    found = stacked([rows_of(old, live), new])
    found = rows_of(found, np.lexsort((found["document"], found["id"])))
    found = rows_of(found, np.union1d(run_starts(found["id"]), run_starts(found["document"])))
    task.write(tables.OCCURRENCES, found)

    counted = placed(task.shards, found, catalogue, restrictions)
    task.write(tables.LINKS, stories.links(counted))
    documents, sizes = np.unique(counted["document"], return_counts=True)
    task.write(tables.SIZES, {"id": documents, "sentences": sizes})
    return {
        "added": len(unknown),
        "gone": int((~live).sum()),
        "occurrences": len(found["id"]),
        "distinct": len(run_starts(found["id"])),
        "undated": len(found["id"]) - len(counted["id"]),
    }


def find_stories(
    task: Task, links: list[str], sizes: list[str], catalogue: str, restrictions: Receipt
) -> Receipt:
    listed = task.shards.columns(catalogue, ["id", "live", "day"])
    ids = listed["id"][listed["live"] & is_counted(listed["day"], Restrictions(**restrictions))]
    counts = np.zeros(len(ids), dtype=int)
    for own in map(task.shards.columns, sizes):
        counts[np.searchsorted(ids, own["id"])] += own["sentences"]
    story = stories.stories(ids, counts, task.shards.joined(links, tables.LINKS))
    task.write(tables.STORIES, {"id": ids, "story": story, "sentences": counts})
    return {"copies": int((story != ids).sum())}


def place_sentences(
    task: Task,
    file: str,
    bounds: Range,
    earlier: list[str],
    story_file: str,
    catalogue: str,
    restrictions: Receipt,
) -> Receipt:
    counted = placed(task.shards, task.shards.columns(file), catalogue, restrictions)
    found = telling(task.shards, counted, story_file)
    starts = run_starts(found["id"])
    places = rows_of(found, starts) | summarise(found, starts)
    places["alone"] = places["sentences"] == 1

    old = as_columns(task.shards.in_range(earlier, bounds, tables.PLACES))
    _, now, then = np.intersect1d(places["id"], old["id"], True, return_indices=True)
    same = [places[name][now] == old[name][then] for name in old.keys() - {"change"}]
    places["change"] = np.full(len(starts), tables.NEW, dtype=np.int8)
    places["change"][now] = np.where(np.all(same, axis=0), tables.SAME, tables.MOVED)
    task.write(tables.PLACES, places)
    return {"sentences": len(starts), "repeated": len(counted["id"]) - len(found["id"])}
