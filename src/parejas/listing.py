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
from parejas.stages.inputs import Inputs, checked_inputs
from parejas.stages.job import Job, Order
from parejas.stages.read import read
from parejas.stages.split import split
from parejas.stages.task import Workplace
from parejas.stages.tasks import Tasks, run_here
from parejas.store import tables
from parejas.store.manifest import Manifest
from parejas.store.shards import Shards
from parejas.store.storage import Folder


def list_sentences(
    corpora: Sequence[str], settings: Settings, filtered: bool, say: Callable[[str], None]
) -> Iterator[str]:
    return _sentences(checked_inputs(corpora, [], settings, say), settings, filtered, say)


def _sentences(
    inputs: Inputs, settings: Settings, filtered: bool, say: Callable[[str], None]
) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="parejas-") as folder:
        shards, scorer = Shards(Folder(Path(folder))), load_scorer("lexical")
        tasks = Tasks(Workplace(shards, scorer, 1), run_here, Progress(False))
        job = Job(tasks, Order(Manifest(), settings, inputs), scorer)
        with job.progress.stage("read"):
            documents = read(job)
            pieces = split(job, documents, filtered)
            distinct = deduplicate(job, documents, pieces) if filtered else None
        step = distinct.step if distinct else Step.of(pieces.totals.total(), pieces.dropped)
        for note in [
            *documents.problems,
            *documents.step.notes("records"),
            *step.notes("sentences"),
        ]:
            say(note)

        ids = shards.joined(distinct.places.files if distinct else [], tables.SEEN)["id"]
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
