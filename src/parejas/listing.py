"""`parejas sentences`: the first stages of mining, in this process."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from parejas.progress import Progress
from parejas.report.figures import Step
from parejas.settings import Settings
from parejas.similarity.scorer import load_scorer
from parejas.stages.deduplicate import deduplicate
from parejas.stages.inputs import Checked, checked_corpora
from parejas.stages.job import Job, Tasks
from parejas.stages.read import read
from parejas.stages.split import split
from parejas.stages.task import Receipt, Workplace
from parejas.store.shards import Shards


def list_sentences(
    corpora: Sequence[str], settings: Settings, filtered: bool, say: Callable[[str], None]
) -> Iterator[str]:
    return _sentences(checked_corpora(corpora, [], settings, say), settings, filtered, say)


def _run_here(name: str, calls: Sequence[Callable[[], Receipt]]) -> Iterator[tuple[int, Receipt]]:
    return enumerate(call() for call in calls)


def _sentences(
    corpora: list[Checked], settings: Settings, filtered: bool, say: Callable[[str], None]
) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="parejas-") as folder:
        shards, scorer = Shards(Path(folder)), load_scorer("lexical")
        tasks = Tasks(Workplace(shards, scorer, 1, 1), _run_here, Progress(False))
        job = Job(tasks, corpora, settings, scorer, [])
        with job.progress.stage("read"):
            documents = read(job)
            pieces = split(job, documents, filtered)
            distinct = deduplicate(job, documents, pieces) if filtered else None
        for note in [
            *documents.problems,
            *Step.of(documents.records, documents.dropped).notes("records"),
            *pieces.step(distinct.dropped if distinct else {}).notes("sentences"),
        ]:
            say(note)

        buckets = distinct.buckets if distinct else []
        ids = np.concatenate(
            [np.empty(0, np.uint64), *(shards.columns(b, ["id"])["id"] for b in buckets)]
        )
        waiting = np.ones(len(ids), dtype=bool)
        for file in pieces.files:
            own = shards.columns(file)
            rows = np.argsort(own["position"])
            if distinct:
                rows = rows[np.sort(np.unique(own["id"][rows], return_index=True)[1])]
                places = np.searchsorted(ids, own["id"][rows])
                known = np.searchsorted(ids, own["id"][rows], side="right") > places
                rows, places = rows[known], places[known]
                rows, waiting[places] = rows[waiting[places]], False
            yield from own["text"][rows]
