"""Rescore: a slower scorer on the pairs that reached the minimum score."""

import numpy as np

from parejas.stages.candidates import Context
from parejas.stages.job import Job
from parejas.stages.review import Reviewed, review
from parejas.stages.scoring import score_shares, write_shares
from parejas.stages.segments import merged
from parejas.stages.task import Receipt, Task, files, total
from parejas.store import tables


def rescore(job: Job, context: Context, first: Reviewed) -> Reviewed:
    shared = {"sentences": context.sentences, "min_score": job.settings.min_score}
    known = [] if "rescore" in job.order.redo else job.before.segments("rescores")
    plan = job.once(choose_hits, hits=first.hits, known=known, **shared)
    done = score_shares(job.final, plan, shared)
    scores = merged(job, tables.SCORES, files(done, "scores"), total(done, "pairs"))
    return review(job, context, [scores])


def choose_hits(
    task: Task,
    hits: list[str],
    known: list[list[str]],
    sentences: list[list[str]],
    min_score: float,
) -> Receipt:
    pairs = task.shards.joined(hits, tables.HITS)
    count = len(pairs["id"])
    pairs |= {"level": np.zeros(count, dtype=np.int16), "counted": np.zeros(count, dtype=bool)}
    return write_shares(task, pairs, known, sentences, min_score)
