"""Rescore: a slower scorer on the pairs that reached the minimum score."""

import numpy as np

from parejas.arrays import rows_of, stacked
from parejas.stages.deduplicate import Sentences
from parejas.stages.job import Job
from parejas.stages.scoring import Scored, score_shares, write_shares
from parejas.stages.task import Receipt, Task


def rescore(job: Job, sentences: Sentences, scored: Scored) -> Scored:
    if not scored.files:
        return scored
    min_score = job.settings.min_score
    plan = job.once(choose_hits, scored=scored.files, sentences=sentences.buckets, floor=min_score)
    return Scored(score_shares(job.final, plan, sentences, min_score), np.ones_like(scored.rates))


def choose_hits(task: Task, scored: list[str], sentences: list[str], floor: float) -> Receipt:
    parts = [rows_of(pairs, pairs["score"] >= floor) for pairs in map(task.shards.columns, scored)]
    return write_shares(task, stacked(parts), sentences)
