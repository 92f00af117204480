"""Evaluate: how the scorer of the run's output does on the user's gold."""

from parejas.evaluation import figures
from parejas.evaluation.outcomes import outcome_of
from parejas.stages.given import score_given
from parejas.stages.job import Job


def evaluate(job: Job) -> figures.Evaluation:
    scores = (list(score_given(job.final, labelled.pairs)) for labelled in job.order.gold)
    return figures.evaluate(list(map(outcome_of, job.order.gold, scores, strict=True)))
