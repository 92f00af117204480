"""The mining flow: one Prefect task for each stage."""

from collections.abc import Callable
from typing import Any, TypeVar

from prefect import flow, task
from prefect.cache_policies import NO_CACHE

from parejas.report.figures import Report
from parejas.stages.deduplicate import deduplicate
from parejas.stages.gate import gate
from parejas.stages.job import Job
from parejas.stages.neighbours import find_neighbours
from parejas.stages.provenance import Provenance
from parejas.stages.read import read
from parejas.stages.report import report
from parejas.stages.score import score
from parejas.stages.sketch import sketch
from parejas.stages.split import split
from parejas.stages.write import write

Stage = TypeVar("Stage", bound=Callable[..., Any])
Outcome = tuple[Report, dict[str, list[str]]]  # and the files to commit, by table


def stages(job: Job) -> Outcome:
    documents = as_task("read", read)(job)
    pieces = as_task("split", split)(job, documents)
    sentences = as_task("drop duplicates", deduplicate)(job, documents, pieces)
    sketches = as_task("sketch", sketch)(job, sentences)
    candidates = as_task("find neighbours", find_neighbours)(job, sentences, sketches)
    passed = as_task("gate", gate)(job, sentences, candidates)
    scored = as_task("score", score)(job, sentences, candidates, passed)
    written = as_task("write", write)(job, Provenance.of(job, documents, sentences), scored)
    figures = as_task("report", report)(
        job, documents, pieces, sentences, candidates, passed, scored, written
    )
    return figures, {
        "documents": documents.files,
        "catalogue": [documents.catalogue],
        "sentences": sentences.buckets,
        "occurrences": sentences.occurrences,
        "sketches": sketches,
        "cells": [candidates.cells],
        "candidates": candidates.files,
        "scored": scored.files,
        "pairs": written.files,
    }


def as_task(name: str, stage: Stage) -> Stage:
    def run(job: Job, *earlier: Any) -> Any:
        # Prefect would walk through, hash and store whatever it is passed, so it is passed nothing.
        # The run folder is the cache.
        @task(name=name, cache_policy=NO_CACHE, persist_result=False)
        def call() -> Any:
            return stage(job, *earlier)

        with job.progress.stage(name):
            return call()

    return run  # type: ignore[return-value]


def run_flow(job: Job, out: str) -> Outcome:
    @flow(name="parejas-mine", persist_result=False, validate_parameters=False)
    def mine(corpora: list[str], out: str, settings: dict[str, Any]) -> Outcome:
        """Mine scored sentence pairs. The parameters are there to be seen in Prefect's UI."""
        return stages(job)

    return mine([corpus.path for corpus in job.inputs], out, job.settings.model_dump())
