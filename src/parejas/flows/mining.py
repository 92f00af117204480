"""The mining flow: one Prefect task for each stage. It adds one increment to a run."""

from collections.abc import Callable
from functools import partial
from typing import Any

from parejas.flows.passing import stage
from parejas.flows.recording import in_flow, show_summary
from parejas.report.figures import Report
from parejas.stages.compact import compact
from parejas.stages.deduplicate import deduplicate
from parejas.stages.evaluate import evaluate
from parejas.stages.gate import gate
from parejas.stages.index import index
from parejas.stages.job import Job
from parejas.stages.provenance import Provenance
from parejas.stages.read import read
from parejas.stages.report import Results, report
from parejas.stages.rescore import rescore
from parejas.stages.review import review
from parejas.stages.score import score
from parejas.stages.search import find_neighbours
from parejas.stages.select import select
from parejas.stages.sketch import sketch
from parejas.stages.split import split
from parejas.stages.write import write
from parejas.store.manifest import Manifest

SHOWN_CORPORA = 20  # Prefect refuses parameters of over 512 kB.


def stages(job: Job) -> Manifest:
    documents = as_task("read", read)(job)
    pieces = as_task("split", split)(job, documents)
    sentences = as_task("drop duplicates", deduplicate)(job, documents, pieces)
    sketched = as_task("sketch", sketch)(job, sentences)
    drift = ""
    while True:  # Twice, if the gate shows that it needs a refresh.
        cells = as_task("index", index)(job, sentences, sketched, drift)
        candidates = as_task("find neighbours", find_neighbours)(job, sentences, sketched, cells)
        passed = as_task("gate", gate)(job, sentences, cells, candidates)
        if not (drift := passed.drift):
            break
    scores = as_task("score", score)(job, cells, candidates, passed)
    first = final = as_task("review", review)(job, candidates.context, scores.segments)
    if job.settings.rescore:
        final = as_task("rescore", rescore)(job, candidates.context, first)
    provenance = Provenance.of(job, documents, pieces, sentences, sketched)
    selected = as_task("select", select)(job, provenance, candidates, final)
    written = as_task("write", write)(job, provenance, selected)
    done = Results(
        *(documents, pieces, sentences, sketched, cells, candidates, passed, scores),
        *(first, final, provenance, selected, written),
    )
    stored = as_task("compact", compact)(job, documents, sentences, cells, done.tables())
    evaluation = as_task("evaluate", evaluate)(job) if job.order.gold else None
    return as_task("report", report)(job, done, stored, evaluation)


def as_task[Stage: Callable[..., Any]](name: str, call: Stage) -> Stage:
    def run(job: Job, *earlier: Any) -> Any:
        return stage(job, name, partial(call, job, *earlier))

    return run  # type: ignore[return-value]


def run_flow(job: Job, out: str, commit: Callable[[Manifest], Report]) -> Report:
    """The flow completes only once its increment is committed."""

    def work() -> Report:
        figures = commit(stages(job))
        show_summary("parejas-mine", figures.summary())
        return figures

    corpora = [checked.corpus.given for checked in job.order.inputs.corpora]
    if more := corpora[SHOWN_CORPORA:]:
        corpora[SHOWN_CORPORA:] = [f"and {len(more):,} more"]
    settings = job.settings.model_dump()
    return in_flow("parejas-mine", work, corpora=corpora, out=out, settings=settings)
