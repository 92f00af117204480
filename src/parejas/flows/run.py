"""Around the flow: checking the input, loading the scorers, and committing the result."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from xxhash import xxh3_128

from parejas.errors import InputError
from parejas.evaluation.figures import require_variety
from parejas.evaluation.labelled import Labelled, read_labelled
from parejas.flows.services import services
from parejas.progress import Progress
from parejas.report.figures import Report
from parejas.report.page import render
from parejas.settings import Settings
from parejas.similarity.scorer import UNCALIBRATED, load_scorer, profile_names, read_calibration
from parejas.stages.inputs import Checked, checked_corpora
from parejas.store.atomic import write_text
from parejas.store.manifest import Increment, Input
from parejas.store.run import RunFolder


def mine_into(
    out: Path,
    corpora: Sequence[str],
    against: Sequence[str],
    settings: Settings,
    progress: Progress,
) -> Report:
    with progress.stage("check"):
        run = RunFolder(out)
        inputs = checked_corpora(corpora, against, settings, progress.say)
        for name in filter(None, (settings.scorer, settings.rescore)):
            if not read_calibration(name).members:
                raise InputError(f"Mining needs a scorer with a model, and {name} has none.")
        gold = read_labelled(
            [Path(path).expanduser() for path in settings.gold], settings.gold_scale
        )
        for labelled in gold:
            require_variety(labelled.gold, f"The gold of {labelled.name}")
        digests = _digests(settings, gold)
    with run.claimed() as manifest:
        if manifest.increments:
            increment = manifest.increments[-1]
            _require_same(out, increment, [own.input for own in inputs], settings, digests)
            progress.say(f"{out} already holds this run.")
        else:
            increment = _mine(run, inputs, gold, settings, progress)
            increment.digests = digests
            run.commit(increment)
        report = Report.model_validate(increment.report)
        run.publish_pairs()
        write_text(out / "report.json", report.model_dump_json(indent=1))
        write_text(out / "report.html", render(report))
    if not report.calibrated:
        progress.say(UNCALIBRATED)
    return report


def _digests(settings: Settings, gold: list[Labelled]) -> dict[str, str]:
    contents = {"gold": repr([(s.pairs, s.gold) for s in gold])} if gold else {}
    for setting, name in {"scorer": settings.scorer, "rescore": settings.rescore}.items():
        if name and name not in profile_names():
            contents[setting] = read_calibration(name).model_dump_json()
    return {name: xxh3_128(content.encode()).hexdigest() for name, content in contents.items()}


def _require_same(
    out: Path, done: Increment, inputs: list[Input], settings: Settings, digests: dict[str, str]
) -> None:
    wanted = settings.that_shape_results()
    changes = [f"{k} = {v!r}" for k, v in done.settings.items() if wanted.get(k, v) != v]
    if [(i.digest, i.against) for i in inputs] != [(i.digest, i.against) for i in done.inputs]:
        changes.append("other input")
    changes += [
        f"other {name} files" for name in done.digests if digests.get(name) != done.digests[name]
    ]
    if changes:
        raise InputError(
            f"{out} holds a finished run, made with {' and '.join(changes)}. "
            "Give --out a new folder."
        )


def _mine(
    run: RunFolder,
    inputs: list[Checked],
    gold: list[Labelled],
    settings: Settings,
    progress: Progress,
) -> Increment:
    with progress.stage("load the model"):
        scorers = [load_scorer(settings.scorer, settings.model, progress.say)]
        scorers += [load_scorer(settings.rescore, say=progress.say)] if settings.rescore else []
    with services(run.state, scorers, settings.workers, progress) as tasks:
        from parejas.flows.mining import run_flow
        from parejas.stages.job import Job

        report, files = run_flow(Job(tasks, inputs, settings, scorers[-1], gold), str(run.path))
    report.seconds = progress.seconds
    return Increment(
        number=0,
        finished=datetime.now(UTC),
        inputs=report.inputs,
        settings=settings.that_shape_results(),
        scorers=report.scorers,
        files=files,
        report=report.model_dump(),
    )
