"""The Python API. Heavy libraries load only when a function is called."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

if TYPE_CHECKING:
    from distributed import Client

    from parejas.evaluation.figures import Evaluation
    from parejas.evaluation.rows import Format
    from parejas.exporting.writing import Exported
    from parejas.flows.run import Update
    from parejas.planning.plan import Plan
    from parejas.report.figures import Report
    from parejas.similarity.calibration import Calibration
    from parejas.similarity.scorer import Score
    from parejas.web.collecting import Collected

Where = str | os.PathLike[str]
Scale = Literal[4, 5]


class Fields(TypedDict, total=False):
    """The names of a corpus's fields, where they are not the usual ones."""

    text_field: str
    id_field: str
    outlet_field: str
    url_field: str
    date_field: str
    title_field: str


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


class Cluster(TypedDict, total=False):
    """Where the work runs: on `workers` processes of this machine, or on a Dask cluster."""

    workers: int | None
    scheduler: str | None
    worker_wait: float
    client: Client | None


class Choices(TypedDict, total=False):
    """The fields of `parejas.exporting.request.Request`."""

    format: Literal["parquet", "jsonl", "csv", "semeval", "huggingface"]
    training: Literal["positives", "scored", "triplets"]
    min_score: float
    max_score: float
    min_confidence: float
    kinds: str | Iterable[str]
    sources: str | Iterable[str]
    exclude: Where | Iterable[Where]
    count: int
    seed: int
    splits: bool
    shares: list[float]
    licences: dict[str, str]
    overwrite: bool
    since: int | None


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
    from parejas.planning.plan import plan_update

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
    from parejas.flows.run import Update
    from parejas.flows.services import Workers
    from parejas.progress import Progress
    from parejas.settings import load_settings
    from parejas.store.run import RunFolder

    given: dict[str, Any] = {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in settings.items()
    }
    if "gold" in settings:
        given["gold"] = _names(settings["gold"])
    if client or given.get("workers") or given.get("scheduler"):  # It overrides the file's choice.
        given = {"workers": None, "scheduler": None} | given
    chosen = load_settings(_path(config), given).portable()
    workers = Workers(chosen.workers, chosen.scheduler, chosen.worker_wait, client).checked()
    run, shown = RunFolder(out, create=True), Progress(progress)
    return Update(run, chosen, workers, shown, _names(corpora), _names(against), rebuild)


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
    from parejas.stages.forgetting import Forgetting

    request = Forgetting(_names(documents), _names(sources), undo)
    return _maintaining(run, progress, where, forgetting=request)


def clean(run: Where, *, progress: bool = True, **where: Unpack[Cluster]) -> Report:
    """Check every file of a run, repair any damage, and delete the work of unfinished runs."""
    return _maintaining(run, progress, where, thorough=True)


def _maintaining(path: Where, progress: bool, where: Cluster, **what: Any) -> Report:
    from parejas.flows.run import Update
    from parejas.flows.services import Workers
    from parejas.progress import Progress
    from parejas.settings import Settings
    from parejas.store.run import RunFolder

    settings = Settings(**(run := RunFolder(path)).finished().settings)
    return Update(run, settings, Workers(**where).checked(), Progress(progress), **what).apply()


def certificates(out: Where, *, days: int = 825, keep: bool = False) -> list[Path]:
    """Write a Dask configuration with mutual TLS for the scheduler, the workers and the client."""
    from parejas.cluster.certificates import make_certificates

    return make_certificates(_paths(out)[0], days, keep)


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
    from parejas.flows.scheduled import serve_mining
    from parejas.flows.scheduling import Timetable

    timetable = Timetable(cron, timezone, retries, retry_delay, time_limit)
    serve_mining(
        _mining(corpora, out, against, config, False, None, True, settings), timetable, name, port
    )


def sentences(
    corpora: Where | Iterable[Where],
    *,
    all: bool = False,
    config: Where | None = None,
    progress: bool = True,
    **fields: Unpack[Fields],
) -> Iterator[str]:
    """The clean sentences that mining would use, each once and in the order of the corpora.

    With `all`, also those that filters would drop, and repeats.
    """
    from parejas.listing import list_sentences
    from parejas.progress import Progress
    from parejas.settings import load_settings

    settings = load_settings(_path(config), fields)
    return list_sentences(_names(corpora), settings, not all, Progress(progress).say)


def score(
    pairs: Iterable[Sequence[str]], *, scorer: Where = "fast", model: Where | None = None
) -> list[Score]:
    """A `(score, confidence)` for each pair of sentences, in order. It starts no cluster.

    `scorer` is "fast", "accurate", "lexical" or a folder from `fit`.
    """
    from parejas.evaluation.pairs import checked_pair
    from parejas.scoring import score_here
    from parejas.similarity.scorer import load_scorer

    checked = [checked_pair(pair, f"Pair {number}") for number, pair in enumerate(pairs, 1)]
    loaded = load_scorer(os.fspath(scorer), os.fspath(model) if model else None)
    return list(score_here(loaded, checked))


def score_files(
    files: Where | Iterable[Where],
    out: Where | None = None,
    *,
    scorers: Where | Iterable[Where] = "fast",
    model: Where | None = None,
    columns: Sequence[str] = (),
    format: Format | None = None,
    progress: bool = True,
    **where: Unpack[Cluster],
) -> list[Path]:
    """Score files of pairs into the folder `out`, or to standard output. Returns the new files."""
    from parejas import scoring
    from parejas.flows.services import Workers
    from parejas.progress import Progress

    name = os.fspath(model) if model else None
    request = scoring.Request(
        _paths(files),
        _path(out),
        _names(scorers),
        name,
        columns,
        format,
        Workers(**where).checked(),
    )
    return scoring.score_files(request, Progress(progress))


def evaluate(
    sets: Iterable[tuple[Where, Where]],
    *,
    against: Where | Iterable[Where] = (),
    pairs: Where | Iterable[Where] = (),
    gold_scale: Scale = 4,
    system_scale: Scale = 4,
    report: Where | None = None,
    flow: bool = False,
    progress: bool = True,
) -> Evaluation:
    """Compare the answers with the gold of each `(gold, answers)`, which are files.

    `against` has another system's answers for each set, and `pairs` each set's sentences.
    """
    from parejas.evaluating import Request, evaluate_files
    from parejas.progress import Progress

    files = [(gold, system) for gold, system in map(_paths, sets)]
    scales = gold_scale, system_scale
    request = Request(files, _paths(against), _paths(pairs), scales, _path(report))
    work = partial(evaluate_files, request, Progress(progress).say)
    if not flow:
        return work()
    from parejas.flows.evaluation import evaluate_in_flow

    return evaluate_in_flow(work, [str(file) for couple in files for file in couple])


def fit(
    sets: Where | Iterable[Where],
    out: Where,
    *,
    models: Where | Iterable[Where] | None = None,
    judge: Where | None = None,
    gold_scale: Scale = 4,
    paraphrases: Where | Iterable[Where] = (),
    paraphrase_weight: float = 0.65,
    auxiliary: Where | Iterable[Where] = (),
    auxiliary_scale: Scale = 4,
    auxiliary_weight: float = 0.35,
    progress: bool = True,
) -> Calibration:
    """Fit a scorer to labelled pairs, and write it to the folder `out`.

    Without `models` it is for the default model. The result has the `cross_validated` figures.
    """
    from parejas.evaluation.labelled import read_labelled
    from parejas.fitting import Request, fit_into
    from parejas.progress import Progress
    from parejas.similarity.models import DEFAULT_MODEL

    request = Request(
        sets=read_labelled(_paths(sets), gold_scale),
        paraphrases=_paths(paraphrases),
        auxiliary=read_labelled(_paths(auxiliary), auxiliary_scale),
        models=_names(DEFAULT_MODEL if models is None else models),
        judge=os.fspath(judge) if judge else None,
        paraphrase_weight=paraphrase_weight,
        auxiliary_weight=auxiliary_weight,
    )
    return fit_into(_paths(out)[0], request, Progress(progress).say)


def export(
    run: Where, out: Where, *, progress: bool = True, **choices: Unpack[Choices]
) -> Exported:
    """Write a finished run's pairs to `out` in another form, without mining again."""
    from dask.system import CPU_COUNT

    from parejas.errors import InputError
    from parejas.exporting.request import checked_request
    from parejas.exporting.writing import export_run
    from parejas.progress import Progress

    given: dict[str, Any] = dict(choices)
    for name in given.keys() & {"kinds", "sources", "exclude"}:
        given[name] = _names(given[name])
    request = checked_request(given)
    if "://" in os.fspath(out):
        raise InputError("An export is written to this machine's disk. Give --out a path.")
    return export_run(run, _paths(out)[0], request, CPU_COUNT, Progress(progress).say)


def collect(
    feeds: Where | Iterable[Where],
    out: Where,
    *,
    contact: str | None = None,
    delay: float = 1,
    timeout: float = 30,
    limit: int = 1000,
    progress: bool = True,
) -> Collected:
    """Add the new articles of feeds and sitemaps to the corpus in the folder `out`."""
    from parejas.progress import Progress
    from parejas.web import collecting

    request = collecting.Request(_names(feeds), _paths(out)[0], contact, delay, timeout, limit)
    return collecting.collect(request, Progress(progress).say)


def download(
    date: str,
    out: Where,
    *,
    contact: str,
    wiki: str = "eswiki",
    mirror: str = "https://dumps.wikimedia.org",
    progress: bool = True,
) -> list[Path]:
    """Fetch the Wikipedia dump of a date, or "latest". Returns the dump and its index."""
    from parejas.progress import Progress
    from parejas.web.dumps import download_dump

    return download_dump(str(date), _paths(out)[0], wiki, mirror, contact, Progress(progress).say)


def _names(given: Where | Iterable[Where]) -> list[str]:
    several = [given] if isinstance(given, str | os.PathLike) else given
    return [os.fspath(name) for name in several]


def _paths(given: Where | Iterable[Where]) -> list[Path]:
    return [Path(name).expanduser() for name in _names(given)]


def _path(given: Where | None) -> Path | None:
    return _paths(given)[0] if given else None
