"""Gate: score a sample of the candidates, and choose how many of the rest are worth the model.

Between refreshes the cut-off stays, and each increment adds its share to the sample.
"""

from dataclasses import asdict, dataclass

import numpy as np

from parejas.mining import gate as rules
from parejas.mining.gate import Evidence
from parejas.mining.promise import LEVELS
from parejas.stages.deduplicate import Sentences
from parejas.stages.index import Index
from parejas.stages.job import Job
from parejas.stages.scoring import Scored, score_more
from parejas.stages.search import SMALL_CORPUS, Candidates
from parejas.store import tables

FEW_CANDIDATES = 2000  # A sample would be most of them.
DRIFT = 0.015  # what the estimate of recall may lose before a refresh


@dataclass(frozen=True)
class Gate:
    sample: Scored
    levels: int  # how many levels of promise pass
    file: str
    sampled: int = 0  # since the last refresh, as is `missed`
    missed: float | None = None  # the hits expected among the rest; None if the gate was skipped
    estimate: float | None = None
    drift: str = ""  # why the cut-off no longer serves


def gate(job: Job, sentences: Sentences, index: Index, candidates: Candidates) -> Gate:
    target, frozen = job.settings.recall, None if index.refreshed else job.before.frozen
    needless = sentences.count <= SMALL_CORPUS or job.settings.exhaustive or target == 1
    needless |= candidates.count <= FEW_CANDIDATES
    if frozen.estimate is None if frozen else needless:
        return Gate(Scored.nothing(), LEVELS, "", drift="" if needless else "it needs a gate now")

    needed = rules.likely_needed(job.settings.min_score, target)
    if frozen:
        stored = job.shards.columns(*job.earlier(tables.GATE))
        sample = score_more(job, candidates, Scored.nothing(), stored["rate"])
        own = asdict(sample.evidence(candidates))
        evidence = Evidence(**{name: stored[name] + counts for name, counts in own.items()})
    else:
        rates = rules.pilot_rates(np.array(candidates.counted_by_level), needed)
        pilot = score_more(job, candidates, Scored.nothing(), rates)
        rates = rules.second_rates(pilot.evidence(candidates), rates, target)
        sample = score_more(job, candidates, pilot, rates)
        evidence = sample.evidence(candidates)

    levels = frozen.levels if frozen else max(needed, rules.cut_off(evidence, target))
    unscored = rules.unscored_hits(evidence)
    missed = float(unscored[levels:].sum())
    estimate = 1 - missed / max(1, float(evidence.hits.sum() + unscored.sum()))
    drifted = frozen and estimate < min(target, frozen.estimate or 0) - DRIFT
    return Gate(
        sample,
        levels,
        job.shards.write(tables.GATE, asdict(evidence) | {"rate": sample.rates}),
        int(evidence.scored.sum()),
        missed,
        estimate,
        f"the gate's recall has drifted to {estimate:.1%}" if drifted else "",
    )
