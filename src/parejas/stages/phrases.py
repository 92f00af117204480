"""The tasks of `lexical mine`. Sentences and phrases travel with them."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from parejas.errors import InputError
from parejas.lexical.alignment import Sentence, Substitution, substitutions
from parejas.lexical.classifier import SHIPPED, Classifier, Relation
from parejas.lexical.phrases import PhrasePair
from parejas.similarity.scorer import blocks, index_pairs
from parejas.stages.task import Receipt, Task
from parejas.stages.tasks import Tasks
from parejas.store.shards import checksum

SHARE = 250  # pairs of sentences for a task, which holds the states of all their words
PHRASES = 2000
TASKS_AT_ONCE = 400


def align(tasks: Tasks, pairs: pa.Table) -> Iterator[tuple[int, Substitution]]:
    """What each row of `pairs` gives."""
    for start in range(0, len(pairs), SHARE * TASKS_AT_ONCE):
        part = pairs.slice(start, SHARE * TASKS_AT_ONCE)
        texts = list(zip(*(part[f"sentence{n}"].to_pylist() for n in (1, 2)), strict=True))
        order = sorted(range(len(texts)), key=texts.__getitem__)  # A sentence is encoded once.
        count = max(-(-len(texts) // SHARE), min(len(texts), 2 * tasks.place.workers))
        shares = np.array_split(order, count)
        each = ({"pairs": [texts[row] for row in share]} for share in shares)
        receipts = tasks.map(align_pairs, each, model=tasks.model)
        for share, receipt in zip(shares, receipts, strict=True):
            yield from ((start + int(share[i]), Substitution(*own)) for i, own in receipt["found"])


def align_pairs(task: Task, pairs: list[tuple[str, str]], model: str) -> Receipt:
    texts, positions = index_pairs(pairs)
    sentences = {i: Sentence(texts[i], encoded) for i, encoded in task.encoder().encode(texts)}
    each = (substitutions(sentences[one], sentences[two]) for one, two in positions.tolist())
    return {"found": [(row, own) for row, found in enumerate(each) for own in found]}


def classify(tasks: Tasks, phrases: list[tuple[str, str]], file: Path | None) -> list[Relation]:
    each = ({"phrases": block} for block in blocks(phrases, PHRASES))
    which = {"file": file and str(file.absolute()), "digest": checksum(file or SHIPPED)}
    receipts = tasks.map(classify_phrases, each, **which)
    return [Relation(*own) for receipt in receipts for own in receipt["relations"]]


def classify_phrases(
    task: Task, phrases: list[tuple[str, str]], file: str | None, digest: str
) -> Receipt:
    pairs = [PhrasePair(*own) for own in phrases]
    found = _classifier(file, digest).classify(pairs, task.place.threads, lambda _: None)
    return {"relations": list(found)}


@lru_cache(maxsize=1)
def _classifier(file: str | None, digest: str) -> Classifier:
    path = Path(file or SHIPPED)
    if not path.is_file() or checksum(path) != digest:
        raise InputError(f"A worker does not see the classifier {path}. Put it on a shared disk.")
    return Classifier.load(path)
