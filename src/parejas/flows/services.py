"""Starts Prefect and Dask for a flow, side by side, and stops them after it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from parejas.progress import Progress
from parejas.similarity.scorer import Scorer

if TYPE_CHECKING:
    from parejas.stages.job import Tasks


@contextmanager
def services(
    folder: Path, scorers: list[Scorer], wanted: int | None, progress: Progress
) -> Iterator[Tasks]:
    """Tasks that keep their files in `folder` and use the first of `scorers`."""
    # Each import waits until the processes that take longest to start are under way.
    from parejas.cluster.local import local_cluster, worker_layout
    from parejas.flows.server import starting_server

    models = {export.digest for scorer in scorers for export in scorer.exports}
    workers, threads = worker_layout(wanted, len(models))
    with quiet(), starting_server() as connect, local_cluster(workers) as cluster:
        with progress.stage("start Prefect and Dask"):
            import parejas.flows.mining  # noqa: F401
            from parejas.stages.job import Tasks
            from parejas.stages.task import Workplace
            from parejas.store.shards import Shards

            cluster.prepare(partial(scorers[0].warm_up, threads))
            connect()
        yield Tasks(Workplace(Shards(folder), scorers[0], workers, threads), cluster.run, progress)


@contextmanager
def quiet() -> Iterator[None]:
    """Keep both libraries off the terminal. Prefect's logs still go to its server."""
    loggers = [logging.getLogger(name) for name in ("prefect", "distributed")]
    before = [(logger.handlers, logger.propagate) for logger in loggers]
    for logger in loggers:
        logger.handlers, logger.propagate = [logging.NullHandler()], False
    try:
        yield
    finally:
        for logger, (handlers, propagate) in zip(loggers, before, strict=True):
            logger.handlers, logger.propagate = handlers, propagate
