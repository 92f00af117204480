"""Compact: merge small segments, drop dead rows, and keep spares of what cannot be made again."""

from parejas.stages.deduplicate import Sentences
from parejas.stages.index import Index
from parejas.stages.job import Job
from parejas.stages.read import Documents
from parejas.stages.segments import GROWING, due_for_merging, merged
from parejas.stages.task import Receipt, Task
from parejas.store import tables
from parejas.store.manifest import IRREPLACEABLE, Segment
from parejas.store.spares import keep_spare, spare_of

MOST_DEAD = 0.2  # of a table's rows


def compact(
    job: Job,
    documents: Documents,
    sentences: Sentences,
    index: Index,
    stored: dict[str, list[Segment]],
) -> dict[str, list[Segment]]:
    def mostly_live(name: str, live: int) -> bool:
        return live >= (1 - MOST_DEAD) * sum(segment.rows for segment in stored[name])

    sound = mostly_live("documents", documents.live) and mostly_live("sentences", sentences.stored)
    thorough = job.order.purge or not sound
    compacted = dict(stored)
    for name, table in GROWING.items():
        segments = [segment for segment in stored[name] if segment.rows] or stored[name][:1]
        if count := len(segments) if thorough else due_for_merging([s.rows for s in segments]):
            segments[:count] = [
                merged(
                    job,
                    table,
                    [file for segment in segments[:count] for file in segment.files],
                    sum(segment.rows for segment in segments[:count]),
                    [documents.catalogue]
                    if table is tables.DOCUMENTS
                    else sentences.occurrences.files,
                    index.cells if table is tables.SKETCHES else 1 << 64,
                )
            ]
        compacted[name] = segments
    precious = {f for name in IRREPLACEABLE for own in compacted[name] for f in own.files}
    job.map(make_spare, ({"file": f} for f in sorted(precious) if spare_of(f) not in job.stored))
    return compacted


def make_spare(task: Task, file: str) -> Receipt:
    keep_spare(task.shards, file)
    task.files["spare"] = spare_of(file)
    return {}
