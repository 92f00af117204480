"""Everything around the flow: checking the input, starting services, and committing the result."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from xxhash import xxh3_128

from parejas.corpus.documents import check_corpus
from parejas.errors import InputError
from parejas.progress import Progress
from parejas.report.figures import Report
from parejas.report.page import render
from parejas.settings import Settings
from parejas.store.atomic import write_text
from parejas.store.manifest import Increment, Input
from parejas.store.run import RunFolder


def mine_into(
    out: Path,
    corpora: Sequence[Path],
    against: Sequence[Path],
    settings: Settings,
    progress: Progress,
) -> Report:
    with progress.stage("check"):
        run = RunFolder(out)
        if not corpora:
            raise InputError("Name at least one corpus.")
        inputs = [_checked(path, settings, against=False) for path in corpora]
        inputs += [_checked(path, settings, against=True) for path in against]
    with run.claimed() as manifest:
        if manifest.increments:
            increment = manifest.increments[-1]
            _require_same(out, increment, inputs, settings)
            progress.say(f"{out} already holds this run.")
        else:
            increment = _mine(run, inputs, settings, progress)
            run.commit(increment)
        report = Report.model_validate(increment.report)
        run.publish_pairs()
        write_text(out / "report.json", report.model_dump_json(indent=1))
        write_text(out / "report.html", render(report))
    return report


def _checked(path: Path, settings: Settings, against: bool) -> Input:
    check_corpus(path, settings.text_field)
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, xxh3_128).hexdigest()
    return Input(path=str(path), digest=digest, against=against)


def _require_same(out: Path, done: Increment, inputs: list[Input], settings: Settings) -> None:
    wanted = settings.that_shape_results()
    changes = [f"{k} = {v!r}" for k, v in done.settings.items() if wanted.get(k, v) != v]
    if [(i.digest, i.against) for i in inputs] != [(i.digest, i.against) for i in done.inputs]:
        changes.append("other input")
    if changes:
        raise InputError(
            f"{out} holds a finished run, made with {' and '.join(changes)}. "
            "Give --out a new folder."
        )


def _mine(run: RunFolder, inputs: list[Input], settings: Settings, progress: Progress) -> Increment:
    # Each import waits until the processes that take longest to start are under way.
    from parejas.similarity.models import ensure_export

    with progress.stage("load the model"):
        export = ensure_export(settings.model, progress.say)

    from parejas.cluster.local import local_cluster, worker_layout
    from parejas.flows.server import starting_server

    workers, threads = worker_layout(settings.workers)
    with _quiet(), starting_server() as connect, local_cluster(workers) as cluster:
        with progress.stage("start Prefect and Dask"):
            from parejas.flows.mining import run_flow
            from parejas.similarity.encoder import load_encoder
            from parejas.stages.job import Job
            from parejas.stages.task import Workplace
            from parejas.store.shards import Shards

            cluster.prepare(partial(load_encoder, export, threads))
            connect()
        place = Workplace(Shards(run.state), export, workers, threads)
        report, files = run_flow(Job(inputs, settings, place, cluster.run, progress), str(run.path))
    report.seconds = progress.seconds
    return Increment(
        number=0,
        finished=datetime.now(UTC),
        inputs=inputs,
        settings=settings.that_shape_results(),
        model=report.model,
        files=files,
        report=report.model_dump(),
    )


@contextmanager
def _quiet() -> Iterator[None]:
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
