"""Score: the model on every candidate that passed the gate."""

from parejas.stages.deduplicate import Sentences
from parejas.stages.gate import Gate
from parejas.stages.job import Job
from parejas.stages.neighbours import Candidates
from parejas.stages.scoring import Scored, score_more


def score(job: Job, sentences: Sentences, candidates: Candidates, gate: Gate) -> Scored:
    if not candidates.count:
        return gate.sample
    rates = gate.sample.rates.copy()
    rates[: gate.levels] = 1
    return score_more(job, sentences, candidates, gate.sample, rates, uncounted_levels=gate.levels)
