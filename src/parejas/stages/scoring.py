"""Puts a chosen share of the candidates through the model. Scores that the run has are reused."""

from dataclasses import dataclass

import numpy as np

from parejas.arrays import Columns, Floats, rows_of, stacked
from parejas.mining.gate import Evidence
from parejas.mining.locality import share_out
from parejas.mining.margins import believed
from parejas.mining.promise import LEVELS
from parejas.stages.candidates import UNTOLD, kinds_of, sentences_of
from parejas.stages.job import Job
from parejas.stages.search import Candidates
from parejas.stages.task import Receipt, Task, files, total
from parejas.stages.tasks import Tasks
from parejas.store import tables


@dataclass(frozen=True)
class Scored:
    receipts: list[Receipt]
    rates: Floats  # the share of each level's counted candidates that has been scored

    @classmethod
    def nothing(cls) -> Scored:
        return cls([], np.zeros(LEVELS))

    @property
    def files(self) -> list[str]:
        return files(self.receipts, "scores")

    @property
    def count(self) -> int:
        return total(self.receipts, "pairs")

    def evidence(self, candidates: Candidates) -> Evidence:
        scored, hits = (
            np.sum([np.zeros(LEVELS, int), *(own[name] for own in self.receipts)], axis=0)
            for name in ("scored_by_level", "hits_by_level")
        )
        return Evidence(np.array(candidates.counted_by_level), scored, hits)


def score_more(
    job: Job, candidates: Candidates, done: Scored, rates: Floats, uncounted_levels: int = 0
) -> Scored:
    """Score counted candidates up to `rates`, and the others of the first `uncounted_levels`."""
    if not candidates.count:
        return Scored(done.receipts, rates)
    shared = {"sentences": candidates.context.sentences, "min_score": job.settings.min_score}
    plan = job.once(
        choose_pairs,
        candidates=candidates.files,
        done=done.rates.tolist(),
        rates=rates.tolist(),
        uncounted_levels=uncounted_levels,
        known=[] if "score" in job.order.redo else job.before.segments("scores"),
        **shared,
    )
    return Scored(done.receipts + score_shares(job, plan, shared), rates)


def score_shares(tasks: Tasks, plan: Receipt, shared: Receipt) -> list[Receipt]:
    """The plan's own receipt is that of the scores that were known."""
    shares = ({"share": file} for label, file in plan["files"].items() if label != "scores")
    return [plan, *tasks.map(score_share, shares, model=tasks.model, **shared)]


def choose_pairs(
    task: Task,
    candidates: list[str],
    done: list[float],
    rates: list[float],
    uncounted_levels: int,
    known: list[list[str]],
    sentences: list[list[str]],
    min_score: float,
) -> Receipt:
    parts = []
    for pairs in map(task.shards.columns, candidates):
        level = pairs["level"]
        draw = (pairs["id"] >> 11) / 2**53  # A pair's id is its lot, so a sample can be extended.
        sampled = (np.take(done, level) <= draw) & (draw < np.take(rates, level))
        parts.append(rows_of(pairs, np.where(pairs["counted"], sampled, level < uncounted_levels)))
    return write_shares(task, stacked(parts), known, sentences, min_score)


def write_shares(
    task: Task,
    chosen: Columns,
    known: list[list[str]],
    sentences: list[list[str]],
    min_score: float,
) -> Receipt:
    chosen = rows_of(chosen, np.argsort(chosen["id"]))
    held = task.shards.holds(known, chosen["id"])
    recalled, due = rows_of(chosen, held), rows_of(chosen, ~held)
    recalled["score"] = recalled["confidence"] = np.empty(0)
    if held.any():
        recalled |= task.shards.look_up(known, recalled["id"], ["kind", "score", "confidence"])
    ids, positions = sentences_of(due)
    lengths = task.shards.look_up(sentences, ids, ["length"])["length"]
    for number, rows in enumerate(share_out(positions, lengths, task.place.workers)):
        task.write(tables.CANDIDATES, rows_of(due, rows), f"share{number}")
    return _write_scores(task, recalled, min_score)


def score_share(
    task: Task, share: str, sentences: list[list[str]], min_score: float, model: str
) -> Receipt:
    pairs = task.shards.columns(share)
    ids, positions = sentences_of(pairs)
    texts = task.shards.look_up(sentences, ids, ["text"])["text"]
    pairs["kind"], untold = pairs["kind"].copy(), pairs["kind"] == UNTOLD
    pairs["kind"][untold] = kinds_of(texts[positions[untold]])
    pairs["score"], pairs["confidence"] = task.score(texts.tolist(), positions)
    notes = task.place.scorer.here().notes(task.place.threads)
    return _write_scores(task, pairs, min_score) | {"notes": notes}


def _write_scores(task: Task, pairs: Columns, min_score: float) -> Receipt:
    task.write(tables.SCORES, rows_of(pairs, np.argsort(pairs["id"])))
    level, counted = pairs["level"], pairs["counted"]
    hit = believed(pairs["score"], pairs["margin"], min_score)
    return {
        "pairs": len(level),
        "scored_by_level": np.bincount(level[counted], minlength=LEVELS).tolist(),
        "hits_by_level": np.bincount(level[counted & hit], minlength=LEVELS).tolist(),
    }
