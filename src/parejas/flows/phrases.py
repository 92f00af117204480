"""The flow of `lexical mine`: from a run's paraphrases to a table of phrases."""

from collections import Counter
from functools import partial
from pathlib import Path

import pyarrow.compute as pc

from parejas.errors import InputError
from parejas.flows.passing import passing_flow, stage
from parejas.flows.services import Workers
from parejas.ids import content_id
from parejas.lexical.classifier import Classifier
from parejas.lexical.table import Mined, gathered, table_of
from parejas.progress import Progress
from parejas.similarity.scorer import load_scorer
from parejas.stages.finished import FinishedRun
from parejas.stages.phrases import align, classify
from parejas.stages.tasks import Tasks
from parejas.store.run import RunFolder

LEAST_SCORE = 3


def mine_phrases(
    run: RunFolder,
    classifier: Path | None,
    min_count: int,
    keep_doubtful: bool,
    workers: Workers,
    progress: Progress,
) -> Mined:
    if classifier:
        Classifier.load(classifier)
    with run.reading() as manifest:
        mined = FinishedRun(run, manifest, progress.say).pairs
    # What differs between two fillings of a template, such as the weather, is no paraphrase.
    pairs = mined.filter((pc.field("score") >= LEAST_SCORE) & (pc.field("kind") != "template"))
    pairs = pairs.select(["sentence1", "sentence2", "url1", "url2"])
    if not len(pairs):
        raise InputError(f"{run} has no paraphrases that score {LEAST_SCORE} or more.")
    if left := len(mined) - len(pairs):
        progress.say(f"{left:,} pairs are left out: templates, or a score under {LEAST_SCORE}.")

    def work(tasks: Tasks) -> Mined:
        found = stage(tasks, "align", lambda: gathered(align(tasks, pairs)))
        entries = [entry for entry in found if entry.count >= min_count]
        phrases = [entry.phrases for entry in entries]
        relations = stage(tasks, "classify", partial(classify, tasks, phrases, classifier))
        skipped = Counter({f"a count under {min_count}": len(found) - len(entries)})
        return table_of(entries, relations, pairs, keep_doubtful, skipped)

    # The bars for a match were set for this model, whichever one the run used.
    model, key = load_scorer("fast", say=progress.say), content_id(manifest.files("pairs"))
    return passing_flow("parejas-lexical-mine", work, key, model, workers, progress, run=str(run))
