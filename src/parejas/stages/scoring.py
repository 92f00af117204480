"""Puts a chosen share of the candidates through the model, for the gate and for the score stage."""

from dataclasses import dataclass

import numpy as np

from parejas.arrays import Columns, Floats, Ints, rows_of, stacked
from parejas.ids import pair_ids
from parejas.mining.gate import Evidence
from parejas.mining.locality import share_out
from parejas.mining.margins import believed
from parejas.mining.promise import LEVELS
from parejas.stages.deduplicate import Sentences
from parejas.stages.job import Job, Tasks
from parejas.stages.neighbours import Candidates
from parejas.stages.task import Receipt, Task, files
from parejas.store import tables

SCORE_BINS = 40


@dataclass(frozen=True)
class Scored:
    receipts: list[Receipt]
    rates: Floats  # the share of each level's counted candidates that has been scored

    @classmethod
    def nothing(cls) -> Scored:
        return cls([], np.zeros(LEVELS))

    @property
    def files(self) -> list[str]:
        return files(self.receipts, "scored")

    def tally(self, name: str, size: int) -> Ints:
        counts: Ints = np.sum([np.zeros(size, int), *(r[name] for r in self.receipts)], axis=0)
        return counts

    def evidence(self, candidates: Candidates) -> Evidence:
        scored, hits = self.tally("scored_by_level", LEVELS), self.tally("hits_by_level", LEVELS)
        return Evidence(np.array(candidates.counted_by_level), scored, hits)


def score_more(
    job: Job,
    sentences: Sentences,
    candidates: Candidates,
    done: Scored,
    rates: Floats,
    uncounted_levels: int = 0,
) -> Scored:
    """Score counted candidates up to `rates`, and the others of the first `uncounted_levels`."""
    plan = job.once(
        choose_pairs,
        candidates=candidates.files,
        sentences=sentences.buckets,
        done=done.rates.tolist(),
        rates=rates.tolist(),
        uncounted_levels=uncounted_levels,
    )
    receipts = score_shares(job, plan, sentences, job.settings.min_score)
    return Scored(done.receipts + receipts, rates)


def score_shares(
    tasks: Tasks, plan: Receipt, sentences: Sentences, min_score: float
) -> list[Receipt]:
    return tasks.map(
        score_share,
        ({"share": file} for file in plan["files"].values()),
        sentences=sentences.buckets,
        min_score=min_score,
        model=tasks.model,
    )


def choose_pairs(
    task: Task,
    candidates: list[str],
    sentences: list[str],
    done: list[float],
    rates: list[float],
    uncounted_levels: int,
) -> Receipt:
    parts = []
    for file in candidates:
        pairs = task.shards.columns(file)
        level = pairs["level"]
        # A pair's id is its random number, so a higher rate extends a sample.
        draw = (pair_ids(pairs["first"], pairs["second"]) >> 11) / 2**53
        sampled = (np.take(done, level) <= draw) & (draw < np.take(rates, level))
        parts.append(rows_of(pairs, np.where(pairs["counted"], sampled, level < uncounted_levels)))
    return write_shares(task, stacked(parts), sentences)


def write_shares(task: Task, chosen: Columns, sentences: list[str]) -> Receipt:
    ids, positions = _sentences_of(chosen["first"], chosen["second"])
    lengths = task.shards.look_up(sentences, ids, ["length"])["length"]
    for number, rows in enumerate(share_out(positions, lengths, task.place.workers)):
        task.write(f"share{number}", tables.CANDIDATES, rows_of(chosen, rows))
    return {}


def score_share(
    task: Task, share: str, sentences: list[str], min_score: float, model: str
) -> Receipt:
    pairs = task.shards.columns(share)
    ids, positions = _sentences_of(pairs["first"], pairs["second"])
    texts = task.shards.look_up(sentences, ids, ["text"])["text"].tolist()
    scores, confidences = task.score(texts, positions)
    task.write("scored", tables.SCORED, pairs | {"score": scores, "confidence": confidences})
    level, counted = pairs["level"], pairs["counted"]
    hit = believed(scores, pairs["margin"], min_score)
    bins = np.minimum((scores * SCORE_BINS / 4).round(6).astype(int), SCORE_BINS - 1)
    return {
        "pairs": len(scores),
        "hits": int((scores >= min_score).sum()),
        "scored_by_level": np.bincount(level[counted], minlength=LEVELS).tolist(),
        "hits_by_level": np.bincount(level[counted & hit], minlength=LEVELS).tolist(),
        "histogram": np.bincount(bins, minlength=SCORE_BINS).tolist(),
    }


def _sentences_of(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """The distinct sentence ids, and each pair as two positions among them."""
    ids, positions = np.unique(np.column_stack([first, second]), return_inverse=True)
    return ids, positions.reshape(-1, 2)
