"""Score: the model on every candidate that passed the gate."""

from collections import Counter
from dataclasses import dataclass

from parejas.stages.gate import Gate
from parejas.stages.index import Index
from parejas.stages.job import Job
from parejas.stages.scoring import score_more
from parejas.stages.search import Candidates
from parejas.stages.segments import merged
from parejas.store import tables
from parejas.store.manifest import Segment

BELOW, SPARE, HITS = "below the gate's cut-off", "one more pair of the same two templates", "hits"


@dataclass(frozen=True)
class Scores:
    segments: list[Segment]  # all that the run has
    # Since the last refresh.
    unwanted: Counter[str]
    unscored: Counter[str]
    found: Counter[str]


def score(job: Job, index: Index, candidates: Candidates, gate: Gate) -> Scores:
    rates = gate.sample.rates.copy()
    rates[: gate.levels] = 1
    scored = score_more(job, candidates, gate.sample, rates, uncounted_levels=gate.levels)
    job.notes += sorted({note for own in scored.receipts for note in own.get("notes", [])})
    new = merged(job, tables.SCORES, scored.files, scored.count)
    # A rebuild gives what a new run would. Any other refresh keeps the pairs that users have.
    afresh = job.order.rebuilding and "search" in job.order.redo
    unscored = {SPARE: candidates.spare, BELOW: candidates.count - scored.count}
    return Scores(
        [new] if afresh else [new, *job.before.tables.get("scores", [])],
        job.added_to("unwanted", candidates.unwanted, index.refreshed),
        job.added_to("unscored", unscored, index.refreshed),
        job.added_to("found", {HITS: int(scored.evidence(candidates).hits.sum())}, index.refreshed),
    )
