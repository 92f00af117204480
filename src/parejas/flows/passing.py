"""A flow that has no run. Its inputs travel with its tasks, so no storage is shared."""

import shutil
from collections.abc import Callable
from functools import partial
from typing import Any

from filelock import FileLock

from parejas.cache import cache_folder
from parejas.flows.services import Workers, services
from parejas.progress import Progress
from parejas.similarity.scorer import Scorer
from parejas.stages.tasks import Tasks
from parejas.store.shards import Shards
from parejas.store.storage import Folder
lazy from parejas.flows.recording import in_flow, in_task


def passing_flow[Result](
    name: str,
    work: Callable[[Tasks], Result],
    key: str,
    model: Scorer,
    workers: Workers,
    progress: Progress,
    **shown: Any,
) -> Result:
    """Finished tasks wait in the user's cache, under `key`, until `work` has ended."""
    folder = cache_folder("scoring") / key
    with FileLock(folder.with_suffix(".lock")):
        folder.mkdir(mode=0o700, exist_ok=True)
        shards, flow = Shards(Folder(folder)), "parejas.flows.recording"
        running = services(shards, [model], workers, progress, flow, shared=False)
        with running as (tasks, _):
            result = in_flow(name, partial(work, tasks), **shown)
        shutil.rmtree(folder)
        return result


def stage[Result](tasks: Tasks, name: str, call: Callable[[], Result]) -> Result:
    with tasks.progress.stage(name):
        return in_task(name, call, tasks.progress)
