"""Scores pairs that the user gives as text."""

import json
from collections.abc import Iterable, Iterator

import numpy as np
from xxhash import xxh3_128_hexdigest

from parejas.mining.locality import share_out
from parejas.similarity.scorer import Score, as_scores, blocks, index_pairs
from parejas.stages.job import Tasks
from parejas.stages.task import Receipt, Task, files
from parejas.store import tables

# The driver holds this many pairs, and a sentence that they repeat is encoded about once.
BLOCK = 200_000


def score_given(tasks: Tasks, pairs: Iterable[tuple[str, str]]) -> Iterator[Score]:
    shards = tasks.place.shards
    for block in blocks(pairs, BLOCK):
        sentences, positions = index_pairs(block)
        shares = share_out(positions, np.array(list(map(len, sentences))), tasks.place.workers)
        names = []
        for share in shares:
            first, second = zip(*(block[row] for row in share), strict=True)
            name = f"given/{xxh3_128_hexdigest(json.dumps([first, second]).encode())}.arrow"
            names.append(shards.write(name, tables.GIVEN, {"first": first, "second": second}))
        receipts = tasks.map(score_texts, ({"share": name} for name in names), model=tasks.model)
        scores, confidences = np.empty((2, len(block)))
        for share, file in zip(shares, files(receipts, "scores"), strict=True):
            scores[share], confidences[share] = shards.columns(file).values()
        for name in set(names):
            (shards.folder / name).unlink()
        yield from as_scores(scores, confidences)


def score_texts(task: Task, share: str, model: str) -> Receipt:
    first, second = task.shards.columns(share).values()
    scores, confidences = task.score(*index_pairs(list(zip(first, second, strict=True))))
    task.write("scores", tables.SCORES, {"score": scores, "confidence": confidences})
    return {}
