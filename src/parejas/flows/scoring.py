"""The flow that scores large files. The same command resumes it."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from functools import partial

from filelock import FileLock
from xxhash import xxh3_128

from parejas.cache import cache_folder
from parejas.evaluation.rows import RowFile
from parejas.flows.services import Workers, services
from parejas.progress import Progress
from parejas.similarity.scorer import Scorer, ScoreStream
from parejas.store.shards import Shards
from parejas.store.storage import Folder


def score_on_cluster(
    scorer: Scorer,
    files: Sequence[RowFile],
    write: Callable[[ScoreStream], None],
    workers: Workers,
    progress: Progress,
) -> None:
    """Finished shares wait in the user's cache until `write` has ended."""
    key = xxh3_128(scorer.digest.encode())
    for file in files:
        with file.path.open("rb") as content:
            key.update(hashlib.file_digest(content, xxh3_128).digest())
    folder = cache_folder("scoring") / key.hexdigest()
    with FileLock(folder.with_suffix(".lock")):
        folder.mkdir(mode=0o700, exist_ok=True)
        running = services(Shards(Folder(folder)), [scorer], workers, progress, shared=False)
        with running as (tasks, _), progress.stage("score"):
            from parejas.flows.recording import in_flow, in_task
            from parejas.stages.given import score_given

            work = partial(in_task, "score", partial(write, partial(score_given, tasks)), progress)
            in_flow("parejas-score", work, files=[file.name for file in files], scorer=scorer.name)
        shutil.rmtree(folder)
