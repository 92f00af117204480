"""Report: what became of every record, sentence and candidate."""

from dataclasses import asdict

import numpy as np

from parejas.arrays import Columns, rank_in_run, rows_of, stacked
from parejas.evaluation.figures import Evaluation
from parejas.ids import pair_ids
from parejas.mining.promise import LEVELS
from parejas.report.figures import Recall, Report, Step
from parejas.similarity.scorer import Scorer
from parejas.stages.deduplicate import Sentences
from parejas.stages.gate import Gate
from parejas.stages.job import Job, weights_digest
from parejas.stages.neighbours import Candidates
from parejas.stages.provenance import Provenance
from parejas.stages.read import Documents
from parejas.stages.scoring import SCORE_BINS, Scored
from parejas.stages.select import Selected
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
    final: Scored,
    selected: Selected,
    written: Written,
    evaluation: Evaluation | None,
) -> Report:
    provenance = asdict(Provenance.of(job, documents, sentences))
    seen = shown = job.once(look_at_scored, scored=scored.files, provenance=provenance)
    if final is not scored:
        shown = job.once(look_at_scored, scored=final.files, provenance=provenance)
    pairs, hits = total(scored.receipts, "pairs"), total(scored.receipts, "hits")
    kept = total(final.receipts, "hits")
    refused = {
        **{f"of the kind {kind}": count for kind, count in candidates.unwanted.most_common()},
        "one more pair of the same two templates": candidates.spare,
        "below the gate's cut-off": candidates.count - pairs,
        f"scored under {job.settings.min_score:g}": pairs - hits,
        f"rescored under {job.settings.min_score:g}": hits - kept,
        **selected.dropped,
    }
    found = int(scored.tally("hits_by_level", LEVELS).sum())
    scorers = [job.place.scorer] + ([job.final.place.scorer] if job.settings.rescore else [])
    return Report(
        version=__version__,
        inputs=[corpus.input for corpus in job.corpora],
        settings=job.settings.model_dump() | {"workers": job.place.workers},
        scorers=list(map(_described, scorers)),
        calibrated=scorers[-1].calibrated,
        evaluation=evaluation,
        documents=Step.of(documents.records, documents.dropped),
        sentences=split.step(sentences.dropped),
        pairs=Step.of(candidates.count + candidates.unwanted.total() + candidates.spare, refused),
        removed=dict(split.removed.most_common()),
        syndicated=sentences.syndicated,
        other_kinds=dict(candidates.unwanted.most_common()),
        unread_dates=documents.unread_dates,
        problems=documents.problems,
        sentences_scored=seen["sentences"],
        kinds=dict(written.kinds.most_common()),
        histogram=final.tally("histogram", SCORE_BINS).tolist(),
        examples=shown["examples"],
        recall=Recall(
            gated=gate.missed is not None,
            estimate=found / (found + gate.missed) if found and gate.missed is not None else None,
            found=found,
            missed=round(gate.missed or 0, 1),
            sampled=total(gate.sample.receipts, "pairs"),
            neighbours=candidates.reach.count,
        ),
    )


def _described(scorer: Scorer) -> Receipt:
    facts = {"model", "revision", "backend", "digest", "agreement"}
    models = [export.model_dump(include=facts) for export in scorer.exports]
    digest = f"{scorer.digest}-{weights_digest()}"
    return {"name": scorer.name, "digest": digest, "models": models}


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
