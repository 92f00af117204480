"""Report: what became of every record, sentence and candidate, and the manifest that says so."""

from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from parejas.evaluation.figures import Evaluation
from parejas.mining.promise import RANKING
from parejas.report.figures import Recall, Report, Step
from parejas.stages.deduplicate import Sentences
from parejas.stages.gate import Gate
from parejas.stages.index import Index
from parejas.stages.job import Job
from parejas.stages.provenance import Provenance
from parejas.stages.read import UNREAD_DATES, Documents
from parejas.stages.recipe import described
from parejas.stages.review import Reviewed, draw_examples
from parejas.stages.score import HITS, Scores
from parejas.stages.search import Candidates
from parejas.stages.select import Selected
from parejas.stages.sketch import Sketched
from parejas.stages.sources import measure_sources
from parejas.stages.split import Split
from parejas.stages.task import Receipt, Task
from parejas.stages.write import Written
from parejas.store import tables
from parejas.store.manifest import Frozen, Increment, Manifest, Segment
from parejas.version import __version__


@dataclass(frozen=True)
class Results:
    """What each stage returned."""

    documents: Documents
    split: Split
    sentences: Sentences
    sketched: Sketched
    index: Index
    candidates: Candidates
    gate: Gate
    scores: Scores
    first: Reviewed
    final: Reviewed
    provenance: Provenance
    selected: Selected
    written: Written

    def tables(self) -> dict[str, list[Segment]]:
        single = {
            "inputs": self.documents.inputs,
            "catalogue": self.documents.catalogue,
            "stories": self.sentences.stories,
            "cells": self.index.cell_file,
            "gate": self.gate.file,
            "families": self.selected.families,
            "pairs": self.written.file,
            "history": self.written.history,
        }
        return {name: [Segment(files=[file])] for name, file in single.items() if file} | {
            "documents": self.split.documents,
            "occurrences": [self.sentences.occurrences],
            "places": [self.sentences.places],
            "sentences": self.sketched.sentences,
            "sketches": self.index.sketches,
            "twins": self.candidates.twins,
            "scores": self.scores.segments,
            "rescores": [] if self.final is self.first else self.final.segments,
        }


def report(
    job: Job, done: Results, stored: dict[str, list[Segment]], evaluation: Evaluation | None
) -> Manifest:
    scorers = [job.place.scorer] + ([job.final.place.scorer] if job.settings.rescore else [])
    increment = Increment(
        number=job.number,
        finished=datetime.now(UTC),
        version=__version__,
        exports=[export.digest for scorer in scorers for export in scorer.exports],
        notes=job.notes,
        documents_added=done.documents.added,
        documents_removed=done.documents.removed,
        sentences_added=done.sentences.added,
        pairs_added=done.written.added,
        pairs_withdrawn=done.written.withdrawn,
    )
    index, gate = done.index, done.gate
    frozen = Frozen(
        sentences=done.sentences.count,
        cells=index.cells,
        crowding=index.crowding,
        levels=gate.levels,
        estimate=gate.estimate,
        ranking=RANKING,
    )
    manifest = job.before.model_copy(
        update={
            "increments": [*job.before.increments, increment],
            "scorers": list(map(described, scorers)),
            "frozen": frozen if index.refreshed else job.before.frozen,
            "tables": stored,
            "totals": {
                "read": done.documents.read,
                "documents": done.documents.dropped,
                "split": done.split.totals,
                "removed": done.split.removed,
                "gone": done.sentences.gone,
                "unwanted": done.scores.unwanted,
                "unscored": done.scores.unscored,
                "found": done.scores.found,
            },
        }
    )
    manifest.report = _figures(job, done, manifest, evaluation).model_dump(mode="json")
    return manifest


def _figures(job: Job, done: Results, manifest: Manifest, evaluation: Evaluation | None) -> Report:
    documents, scores, first, gate = done.documents, done.scores, done.first, done.gate
    seen = job.once(
        look_at_scored,
        seen=first.seen,
        examples=done.final.examples,
        provenance=vars(done.provenance),
    )
    sources = job.once(
        measure_sources,
        documents=done.provenance.documents,
        catalogue=documents.catalogue,
        stories=done.sentences.stories,
        pairs=done.written.file,
        latest=job.number,
    )
    unwanted, minimum = scores.unwanted + first.unwanted, job.settings.min_score
    refused = {
        **{f"of the kind {kind}": count for kind, count in unwanted.most_common()},
        **scores.unscored,
        f"scored under {minimum:g}": first.under,
        f"rescored under {minimum:g}": 0 if done.final is first else done.final.under,
        **done.selected.dropped,
    }
    found, earlier = scores.found[HITS], job.before.report
    inputs = [corpus.input for corpus in job.order.inputs.corpora]
    return Report(
        version=__version__,
        inputs=inputs or earlier["inputs"],
        settings=job.settings.model_dump() | {"workers": job.place.workers},
        scorers=manifest.scorers,
        calibrated=job.final.place.scorer.calibrated,
        evaluation=evaluation or (earlier.get("evaluation") if job.settings.gold else None),
        increments=manifest.increments,
        sources=sources["sources"],
        source_count=sources["count"],
        documents=documents.step,
        sentences=done.sentences.step,
        pairs=Step.of(scores.unwanted.total() + scores.unscored.total() + first.scored, refused),
        removed=dict(done.split.removed.most_common()),
        syndicated=done.sentences.syndicated,
        other_kinds=dict(unwanted.most_common()),
        unread_dates=documents.read[UNREAD_DATES],
        problems=[*done.split.problems, *documents.problems],
        sentences_scored=seen["sentences"],
        kinds=dict(done.written.kinds.most_common()),
        histogram=done.final.histogram,
        examples=seen["examples"],
        recall=Recall(
            gated=gate.missed is not None,
            estimate=found / (found + gate.missed) if found and gate.missed is not None else None,
            found=found,
            missed=round(gate.missed or 0, 1),
            sampled=gate.sampled,
            neighbours=done.candidates.reach.count,
        ),
    )


def look_at_scored(
    task: Task, seen: list[str], examples: list[str], provenance: Receipt
) -> Receipt:
    """Count the sentences that reached the model, and draw examples of each band of score."""
    drawn = draw_examples(task.shards.joined(examples, tables.HITS))
    rows = Provenance(**provenance).pairs(task.shards, drawn)
    for side in ("date1", "date2"):
        rows = rows.drop_columns(side).append_column(side, rows[side].cast("string"))
    count = len(np.unique(task.shards.joined(seen, tables.SEEN)["id"]))
    return {"sentences": count, "examples": rows.to_pylist()}
