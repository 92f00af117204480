"""The mining flow: one Prefect task for each stage."""

from collections.abc import Callable
from functools import partial
from typing import Any

from parejas.flows.recording import in_flow, in_task
from parejas.report.figures import Report
from parejas.stages.deduplicate import deduplicate
from parejas.stages.evaluate import evaluate
from parejas.stages.gate import gate
from parejas.stages.job import Job
from parejas.stages.neighbours import find_neighbours
from parejas.stages.provenance import Provenance
from parejas.stages.read import read
from parejas.stages.report import report
from parejas.stages.rescore import rescore
from parejas.stages.score import score
from parejas.stages.select import select
from parejas.stages.sketch import sketch
from parejas.stages.split import split
from parejas.stages.write import write

Outcome = tuple[Report, dict[str, list[str]]]  # and the files to commit, by table


def stages(job: Job) -> Outcome:
    documents = as_task("read", read)(job)
    pieces = as_task("split", split)(job, documents)
    sentences = as_task("drop duplicates", deduplicate)(job, documents, pieces)
    sketches = as_task("sketch", sketch)(job, sentences)
    candidates = as_task("find neighbours", find_neighbours)(job, sentences, sketches)
    passed = as_task("gate", gate)(job, sentences, candidates)
    scored = as_task("score", score)(job, sentences, candidates, passed)
    final = as_task("rescore", rescore)(job, sentences, scored) if job.settings.rescore else scored
    provenance = Provenance.of(job, documents, sentences)
    selected = as_task("select", select)(job, provenance, candidates, final)
    written = as_task("write", write)(job, provenance, selected)
    evaluation = as_task("evaluate", evaluate)(job) if job.gold else None
    figures = as_task("report", report)(
        job,
        documents,
        pieces,
        sentences,
        candidates,
        passed,
        scored,
        final,
        selected,
        written,
        evaluation,
    )
    return figures, {
        "documents": documents.files,
        "catalogue": [documents.catalogue],
        "sentences": sentences.buckets,
        "occurrences": sentences.occurrences,
        "sketches": sketches,
        "cells": [candidates.cells] if sketches else [],
        "stories": [sentences.stories],
        "families": [selected.families],
        "candidates": candidates.files,
        "scored": scored.files,
        **({"rescored": final.files} if job.settings.rescore else {}),
        "pairs": written.files,
    }


def as_task[Stage: Callable[..., Any]](name: str, stage: Stage) -> Stage:
    def run(job: Job, *earlier: Any) -> Any:
        with job.progress.stage(name):
            return in_task(name, partial(stage, job, *earlier))

    return run  # type: ignore[return-value]


def run_flow(job: Job, out: str) -> Outcome:
    corpora, settings = [checked.corpus.given for checked in job.corpora], job.settings.model_dump()
    return in_flow(
        "parejas-mine", partial(stages, job), corpora=corpora, out=out, settings=settings
    )
