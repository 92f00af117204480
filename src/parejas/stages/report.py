"""Report: what became of every record, sentence and candidate."""

from collections import Counter
from dataclasses import asdict

import numpy as np

from parejas.arrays import Columns, rank_in_run, rows_of, stacked
from parejas.ids import pair_ids
from parejas.mining.promise import LEVELS
from parejas.report.figures import Recall, Report, Step
from parejas.similarity.calibration import calibration_for
from parejas.stages.deduplicate import Sentences
from parejas.stages.gate import Gate
from parejas.stages.job import Job, weights_digest
from parejas.stages.neighbours import Candidates
from parejas.stages.provenance import Provenance
from parejas.stages.read import Documents
from parejas.stages.scoring import SCORE_BINS, Scored
from parejas.stages.split import Split
from parejas.stages.task import Receipt, Task, total
from parejas.stages.write import Written
from parejas.version import __version__

EXAMPLES_PER_BAND = 5


def report(
    job: Job,
    documents: Documents,
    split: Split,
    sentences: Sentences,
    candidates: Candidates,
    gate: Gate,
    scored: Scored,
    written: Written,
) -> Report:
    provenance = asdict(Provenance.of(job, documents, sentences))
    seen = job.once(look_at_scored, scored=scored.files, provenance=provenance)
    pairs, hits = total(scored.receipts, "pairs"), total(scored.receipts, "hits")
    repeats = Counter({"a sentence seen before": split.count - sentences.count})
    refused = {
        "below the gate's cut-off": candidates.count - pairs,
        f"scored under {job.settings.min_score:g}": pairs - hits,
        "no two occurrences meet the restrictions": hits - written.kinds.total(),
    }
    found = int(scored.tally("hits_by_level", LEVELS).sum())
    export = job.place.export
    return Report(
        version=__version__,
        inputs=job.inputs,
        settings=job.settings.model_dump() | {"workers": job.place.workers},
        model=export.model_dump(include={"model", "revision", "backend", "digest", "agreement"})
        | {"weights": weights_digest()},
        calibrated=calibration_for(export).fitted,
        documents=Step.of(documents.records, documents.dropped),
        sentences=Step.of(split.count + split.dropped.total(), split.dropped + repeats),
        pairs=Step.of(candidates.count, refused),
        unread_dates=documents.unread_dates,
        problems=documents.problems,
        sentences_scored=seen["sentences"],
        kinds=dict(written.kinds.most_common()),
        histogram=scored.tally("histogram", SCORE_BINS).tolist(),
        examples=seen["examples"],
        recall=Recall(
            gated=gate.missed is not None,
            estimate=found / (found + gate.missed) if found and gate.missed is not None else None,
            found=found,
            missed=round(gate.missed or 0, 1),
            sampled=total(gate.sample.receipts, "pairs"),
            neighbours=candidates.reach.count,
        ),
    )


def look_at_scored(task: Task, scored: list[str], provenance: Receipt) -> Receipt:
    """Count the sentences that reached the model, and draw examples of each band of score."""
    if not scored:
        return {"sentences": 0, "examples": []}
    ids, drawn = [], []
    for pairs in map(task.shards.columns, scored):
        ids.append(np.union1d(pairs["first"], pairs["second"]))
        drawn.append(_draw_examples(pairs))
    examples = Provenance(**provenance).pairs(task.shards, _draw_examples(stacked(drawn)))
    for side in ("date1", "date2"):
        examples = examples.drop_columns(side).append_column(side, examples[side].cast("string"))
    return {"sentences": len(np.unique(np.concatenate(ids))), "examples": examples.to_pylist()}


def _draw_examples(pairs: Columns) -> Columns:
    bands = np.floor(pairs["score"] + 0.5).astype(int)
    order = np.lexsort((pair_ids(pairs["first"], pairs["second"]), bands))
    return rows_of(pairs, order[rank_in_run(bands[order]) < EXAMPLES_PER_BAND])
