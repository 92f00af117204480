"""The flow that scores large files. The same command resumes it."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial

from xxhash import xxh3_128

from parejas.evaluation.rows import RowFile
from parejas.flows.passing import passing_flow, stage
from parejas.flows.services import Workers
from parejas.progress import Progress
from parejas.similarity.scorer import Scorer, ScoreStream
from parejas.stages.tasks import Tasks
lazy from parejas.stages.given import score_given


def score_on_cluster(
    scorer: Scorer,
    files: Sequence[RowFile],
    write: Callable[[ScoreStream], None],
    workers: Workers,
    progress: Progress,
) -> None:
    key = xxh3_128(scorer.digest.encode())
    for file in files:
        with file.path.open("rb") as content:
            key.update(hashlib.file_digest(content, xxh3_128).digest())
    shown = {"files": [file.name for file in files], "scorer": scorer.name}

    def work(tasks: Tasks) -> None:
        stage(tasks, "score", partial(write, partial(score_given, tasks)))

    passing_flow("parejas-score", work, key.hexdigest(), scorer, workers, progress, **shown)
