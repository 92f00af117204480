"""Scores pairs that the user gives as text. They travel with the task, so no storage is shared."""

from collections.abc import Iterable, Iterator

import numpy as np

from parejas.mining.locality import share_out
from parejas.similarity.scorer import Score, as_scores, blocks, index_pairs
from parejas.stages.task import Receipt, Task
from parejas.stages.tasks import Tasks

# The driver holds this many pairs, and a sentence that they repeat is encoded about once.
BLOCK = 200_000


def score_given(tasks: Tasks, pairs: Iterable[tuple[str, str]]) -> Iterator[Score]:
    for block in blocks(pairs, BLOCK):
        sentences, positions = index_pairs(block)
        shares = share_out(positions, np.array(list(map(len, sentences))), tasks.place.workers)
        each = ({"pairs": [block[row] for row in share]} for share in shares)
        scores, confidences = np.empty((2, len(block)))
        for share, done in zip(
            shares, tasks.map(score_texts, each, model=tasks.model), strict=True
        ):
            scores[share], confidences[share] = done["scores"], done["confidences"]
        yield from as_scores(scores, confidences)


def score_texts(task: Task, pairs: list[tuple[str, str]], model: str) -> Receipt:
    scores, confidences = task.score(*index_pairs(pairs))
    return {"scores": scores.tolist(), "confidences": confidences.tolist()}
