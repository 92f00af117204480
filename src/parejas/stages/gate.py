"""Gate: score a sample of the candidates, and choose how many of the rest are worth the model."""

from dataclasses import dataclass

import numpy as np

from parejas.mining import gate as rules
from parejas.mining.promise import LEVELS
from parejas.stages.deduplicate import Sentences
from parejas.stages.job import Job
from parejas.stages.neighbours import SMALL_CORPUS, Candidates
from parejas.stages.scoring import Scored, score_more

FEW_CANDIDATES = 2000  # A sample would be most of them.


@dataclass(frozen=True)
class Gate:
    sample: Scored
    levels: int  # how many levels of promise pass
    missed: float | None  # the hits expected among the rest; None if the gate was skipped


def gate(job: Job, sentences: Sentences, candidates: Candidates) -> Gate:
    target = job.settings.recall
    small = sentences.count <= SMALL_CORPUS or candidates.count <= FEW_CANDIDATES
    if job.settings.exhaustive or target == 1 or small:
        return Gate(Scored.nothing(), LEVELS, missed=None)

    rates = rules.pilot_rates(np.array(candidates.counted_by_level))
    pilot = score_more(job, sentences, candidates, Scored.nothing(), rates)
    rates = rules.second_rates(pilot.evidence(candidates), target)
    sample = score_more(job, sentences, candidates, pilot, rates)

    evidence = sample.evidence(candidates)
    levels = rules.cut_off(evidence, target)
    return Gate(sample, levels, missed=float(rules.unscored_hits(evidence)[levels:].sum()))
