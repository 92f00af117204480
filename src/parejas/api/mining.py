"""The calls that make and keep a run."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Unpack

lazy from distributed import Client

from parejas.api.arguments import Cluster, Fields, Scale, Where, as_names, as_path, as_paths
from parejas.loading import load_prefect
lazy from parejas.cluster.certificates import make_certificates
lazy from parejas.flows.run import Update
lazy from parejas.flows.scheduled import serve_mining
lazy from parejas.flows.scheduling import Timetable
lazy from parejas.flows.services import Workers
lazy from parejas.planning.plan import Plan, plan_update
lazy from parejas.progress import Progress
lazy from parejas.report.figures import Report
lazy from parejas.settings import Settings
lazy from parejas.stages.forgetting import Forgetting
lazy from parejas.store.run import RunFolder


class Options(Fields, total=False):
    """The fields of `parejas.settings.Settings`."""

    scorer: Where
    model: Where | None
    rescore: Where | None
    gold: Where | Iterable[Where]
    gold_scale: Scale
    min_score: float
    recall: float
    exhaustive: bool
    same_document: bool
    different_outlets: bool
    window_days: int | None
    kinds: list[str]
    keep_doubtful: bool
    pairs_per_sentence: int
    workers: int | None
    scheduler: str | None
    worker_wait: float


def mine(
    corpora: Where | Iterable[Where],
    out: Where,
    *,
    against: Where | Iterable[Where] = (),
    config: Where | None = None,
    rebuild: bool = False,
    client: Client | None = None,
    progress: bool = True,
    **settings: Unpack[Options],
) -> Report:
    """Mine scored pairs from `corpora` into the run `out`, and return the report's figures.

    `out` is a folder or an s3:// address. On a run that exists, this resumes, or adds what is new.
    With `against`, each pair has one sentence from `corpora` and one from `against`. Settings given
    here override those of the TOML file `config`. Bad input raises `parejas.InputError`.
    """
    return _mining(corpora, out, against, config, rebuild, client, progress, settings).apply()


def plan(
    corpora: Where | Iterable[Where],
    out: Where,
    *,
    against: Where | Iterable[Where] = (),
    config: Where | None = None,
    rebuild: bool = False,
    progress: bool = True,
    **settings: Unpack[Options],
) -> Plan:
    """Estimate what `mine` would need and find, from a sample of the input. It writes nothing."""
    return plan_update(_mining(corpora, out, against, config, rebuild, None, progress, settings))


def _mining(
    corpora: Where | Iterable[Where],
    out: Where,
    against: Where | Iterable[Where],
    config: Where | None,
    rebuild: bool,
    client: Client | None,
    progress: bool,
    settings: Options,
) -> Update:
    given: dict[str, Any] = {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in settings.items()
    }
    if "gold" in settings:
        given["gold"] = as_names(settings["gold"])
    if client or given.get("workers") or given.get("scheduler"):  # It overrides the file's choice.
        given = {"workers": None, "scheduler": None} | given
    chosen = Settings.load(given, as_path(config)).portable()
    workers = Workers(chosen.workers, chosen.scheduler, chosen.worker_wait, client).checked()
    run, shown = RunFolder(out, create=True), Progress(progress)
    return Update(run, chosen, workers, shown, as_names(corpora), as_names(against), rebuild)


def forget(
    run: Where,
    *,
    documents: str | Iterable[str] = (),
    sources: str | Iterable[str] = (),
    undo: bool = False,
    progress: bool = True,
    **where: Unpack[Cluster],
) -> Report:
    """Remove documents or whole sources from a run, with their pairs, and keep them out.

    A document is named by its URL, its own id, or its `document_id` in the pairs. With `undo`, the
    next `mine` reads them again.
    """
    request = Forgetting(as_names(documents), as_names(sources), undo)
    return _maintaining(run, progress, where, forgetting=request)


def clean(run: Where, *, progress: bool = True, **where: Unpack[Cluster]) -> Report:
    """Check every file of a run, repair any damage, and delete the work of unfinished runs."""
    return _maintaining(run, progress, where, thorough=True)


def _maintaining(path: Where, progress: bool, where: Cluster, **what: Any) -> Report:
    settings = Settings(**(run := RunFolder(path)).finished().settings)
    return Update(run, settings, Workers(**where).checked(), Progress(progress), **what).apply()


def certificates(out: Where, *, days: int = 825, keep: bool = False) -> list[Path]:
    """Write a Dask configuration with mutual TLS for the scheduler, the workers and the client."""
    return make_certificates(as_paths(out)[0], days, keep)


def schedule(
    corpora: Where | Iterable[Where],
    out: Where,
    *,
    cron: str,
    timezone: str | None = None,
    name: str | None = None,
    retries: int = 2,
    retry_delay: float = 60,
    time_limit: float = 24,
    port: int | None = None,
    against: Where | Iterable[Where] = (),
    config: Where | None = None,
    **settings: Unpack[Options],
) -> None:
    """Call `mine` on a cron schedule, as a Prefect deployment, until this process is stopped."""
    load_prefect()
    timetable = Timetable(cron, timezone, retries, retry_delay, time_limit)
    serve_mining(
        _mining(corpora, out, against, config, False, None, True, settings), timetable, name, port
    )
