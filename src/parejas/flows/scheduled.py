"""The flow that `parejas schedule` serves."""

import json
import os
import re
from contextlib import suppress

from prefect import flow, get_run_logger

from parejas.corpus.locating import NoFiles, locate
from parejas.flows.run import Update
from parejas.flows.scheduling import Timetable, serve
from parejas.flows.services import Workers
from parejas.ids import text_id
from parejas.progress import Progress
from parejas.settings import Settings
from parejas.stages.inputs import Inputs
from parejas.store.run import RunFolder

# Not Prefect's parameters, which it stores and shows: a corpus's URL may hold a secret.
ARGUMENTS = "PAREJAS_SCHEDULED"


@flow(name="parejas-schedule", persist_result=False)
def scheduled_mining() -> None:
    """Adds what is new in the corpora to the run. The subflow has the stages and the summary."""
    out, corpora, against, given = json.loads(os.environ.pop(ARGUMENTS))
    settings, run = Settings(**given), RunFolder(out, create=True)
    workers = Workers(settings.workers, settings.scheduler, settings.worker_wait)
    report = Update(run, settings, workers, Progress(True), corpora, against).apply()
    for line in [
        *([] if report.unchanged else report.notes()),
        *map(": ".join, report.summary().items()),
    ]:
        get_run_logger().info(line)


def serve_mining(update: Update, timetable: Timetable, name: str | None, port: int | None) -> None:
    """What would fail every night fails now."""
    update.checked_gold()
    for corpus in (*update.corpora, *update.against):
        if not corpus.lower().startswith(("http://", "https://")):
            with suppress(NoFiles):  # The first may be yet to come.
                locate(corpus, {})
    update.require_rebuild(*update.order(update.run.manifest(), Inputs()))
    place = str(update.run.storage)
    stem = re.sub(r"\W+", "-", place.rpartition("/")[2])[:60].strip("-") or "run"
    arguments = [place, update.corpora, update.against, update.settings.model_dump()]
    serve(
        scheduled_mining,
        timetable,
        name or f"{stem}-{text_id(place):016x}"[:-10],
        port=port,
        environment={ARGUMENTS: json.dumps(arguments)},
    )
