"""Review: of all the pairs that the run has scored, those that are good and still wanted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from parejas.arrays import Columns, rank_in_run, rows_of
from parejas.mining.kinds import KINDS
from parejas.stages.candidates import Context
from parejas.stages.job import Job
from parejas.stages.segments import PAIRS_PER_FILE
from parejas.stages.task import Receipt, Task, files, tallied, total
from parejas.store import tables
from parejas.store.manifest import Segment
from parejas.store.shards import Range, as_columns, id_ranges

SCORE_BINS = 40
EXAMPLES_PER_BAND = 5


@dataclass(frozen=True)
class Reviewed:
    segments: list[Segment]
    hits: list[str]
    examples: list[str]
    seen: list[str]
    scored: int
    under: int  # the minimum
    unwanted: Counter[str]  # by the kind that later input has given them
    histogram: list[int]


def review(job: Job, context: Context, scores: Sequence[Segment]) -> Reviewed:
    parts = job.map(
        review_range,
        ({"bounds": b} for b in id_ranges(sum(s.rows for s in scores) // PAIRS_PER_FILE + 1)),
        scores=[file for segment in scores for file in segment.files],
        context=asdict(context),
        min_score=job.settings.min_score,
    )
    return Reviewed(
        list(scores),
        hits=files(parts, "hits"),
        examples=files(parts, "examples"),
        seen=files(parts, "seen"),
        scored=total(parts, "scored"),
        under=total(parts, "under"),
        unwanted=tallied(parts, "unwanted"),
        histogram=np.sum([part["histogram"] for part in parts], axis=0).tolist(),
    )


def review_range(
    task: Task, bounds: Range, scores: list[str], context: Receipt, min_score: float
) -> Receipt:
    corpus = Context(**context)
    pairs = as_columns(task.shards.in_range(scores, bounds, tables.SCORES))
    pairs = rows_of(pairs, np.unique(pairs["id"], return_index=True)[1])
    for side in ("first", "second"):
        pairs = rows_of(pairs, task.shards.holds([corpus.places], pairs[side]))
    task.write(tables.SEEN, {"id": np.union1d(pairs["first"], pairs["second"])})
    sides = corpus.sides(task.shards, pairs)
    pairs["now"], pairs["margin"], wanted = corpus.judge(task.shards, pairs["kind"], *sides)
    unwanted = Counter(np.take(KINDS, pairs["now"][~wanted]).tolist())
    pairs = rows_of(pairs, wanted)

    good = pairs["score"] >= min_score
    task.write(tables.HITS, rows_of(pairs, good))
    task.write(tables.HITS, draw_examples(pairs), "examples")
    bins = np.minimum((pairs["score"] * SCORE_BINS / 4).round(6).astype(int), SCORE_BINS - 1)
    return {
        "scored": len(wanted),
        "under": int((~good).sum()),
        "unwanted": unwanted,
        "histogram": np.bincount(bins, minlength=SCORE_BINS).tolist(),
    }


def draw_examples(pairs: Columns) -> Columns:
    bands = np.floor(pairs["score"] + 0.5).astype(int)
    order = np.lexsort((pairs["id"], bands))
    return rows_of(pairs, order[rank_in_run(bands[order]) < EXAMPLES_PER_BAND])
