"""Starts Prefect and Dask for a flow, side by side, and stops them after it."""

import importlib
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, NamedTuple

from parejas.errors import InputError
from parejas.flows.server import starting_server
from parejas.loading import load_prefect, uncollected, warm_arrow
from parejas.progress import Progress
from parejas.settings import WORKER_WAIT
from parejas.similarity.scorer import Scorer
lazy from parejas.cluster.local import local_cluster, worker_layout
lazy from parejas.cluster.remote import remote_cluster
lazy from parejas.cluster.running import Cluster
lazy from parejas.stages.fitness import fitness_check
lazy from parejas.stages.task import Workplace
lazy from parejas.stages.tasks import Tasks
lazy from parejas.store.shards import Shards

if TYPE_CHECKING:  # A named tuple's annotation would load a lazy import.
    from distributed import Client


class Workers(NamedTuple):
    """Where tasks run. Without a scheduler or a client, a cluster is started on this machine."""

    workers: int | None = None
    scheduler: str | None = None
    worker_wait: float = WORKER_WAIT
    client: Client | None = None

    @property
    def remote(self) -> bool:
        return self.scheduler is not None or self.client is not None

    def checked(self) -> Workers:
        if sum(given is not None for given in (self.workers, self.scheduler, self.client)) > 1:
            raise InputError("Give only one of --workers, --scheduler and a client.")
        if self.workers is not None and self.workers < 1:
            raise InputError("--workers must be 1 or more.")
        if "@" in (self.scheduler or ""):
            raise InputError("A scheduler's address has no user or password: tls://HOST:PORT.")
        return self


@contextmanager
def services(
    shards: Shards,
    scorers: list[Scorer],
    where: Workers,
    progress: Progress,
    flow: str,
    shared: bool = True,
) -> Iterator[tuple[Tasks, Cluster]]:
    """Tasks that use the first of `scorers`. Workers must reach `shards` if they are `shared`.

    The module `flow` is imported meanwhile.
    """
    say = progress.say
    with ExitStack() as silence, ExitStack() as running:
        with progress.stage("start Prefect and Dask"):
            # The process that takes longest starts first, and our imports wait for both to start.
            with uncollected():
                connect = running.enter_context(starting_server())
                models = {export.digest for scorer in scorers for export in scorer.exports}
                workers, threads = worker_layout(where.workers, len(models))
                export = next((own.folder for own in scorers[0].encoders), None)
                silence.enter_context(quiet())  # Dask has loaded by now, and set its logs up.
                cluster = running.enter_context(
                    remote_cluster(where.client or str(where.scheduler), where.worker_wait, say)
                    if where.remote
                    else local_cluster(workers, threads, export)
                )
                load_prefect()
                importlib.import_module(flow)
                warm_arrow()
            if where.remote:
                cluster.admit_only(fitness_check(shards.storage if shared else None, scorers))
                workers = cluster.slots()
            else:
                cluster.prepare(scorers[0].warm_up)
            connect()
        yield Tasks(Workplace(shards, scorers[0], workers), cluster.run, progress), cluster


@contextmanager
def quiet() -> Iterator[None]:
    """Keep both libraries off the terminal. Prefect's logs still go to its server."""
    loggers = [logging.getLogger(name) for name in ("prefect", "distributed", "distributed.client")]
    before = [(logger.handlers, logger.propagate) for logger in loggers]
    for logger in loggers:
        logger.handlers, logger.propagate = [logging.NullHandler()], False
    try:
        yield
    finally:
        for logger, (handlers, propagate) in zip(loggers, before, strict=True):
            logger.handlers, logger.propagate = handlers, propagate
