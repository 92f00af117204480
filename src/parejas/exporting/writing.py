"""`parejas export`: from a finished run to files."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow as pa

from parejas.arrays import Ints
from parejas.errors import InputError
from parejas.exporting.choosing import Choice
from parejas.exporting.formats import files_for, format_for
from parejas.exporting.request import Request
from parejas.exporting.splits import NAMES, keep_splits
from parejas.report.figures import Step
from parejas.stages.finished import FinishedRun
from parejas.store.atomic import whole
from parejas.store.files import require_free
from parejas.store.run import RunFolder
lazy from parejas.exporting.card import card
lazy from parejas.exporting.training import Trainer

Say = Callable[[str], None]


@dataclass(frozen=True)
class Exported:
    pairs: Step  # what became of the run's pairs
    rows: dict[str, int]  # by split; without splits, under ""
    files: list[Path]
    increment: int  # the last that it covers, and so the next export's `since`
    withdrawn: int


def export_run(
    where: str | PathLike[str], out: Path, request: Request, threads: int, say: Say
) -> Exported:
    folder = RunFolder(where)
    with folder.reading() as manifest:
        return _export(FinishedRun(folder, manifest, say), out, request, threads, say)


def _export(run: FinishedRun, out: Path, request: Request, threads: int, say: Say) -> Exported:
    format = format_for(out, request)
    files = {split: files_for(out, format, split) for split in (NAMES if request.splits else [""])}
    cards = [out / "README.md"] if format == "huggingface" else []
    withdrawals = {} if request.since is None else files_for(out, format, "withdrawn")
    targets = [*(file for own in files.values() for file in own), *cards, *withdrawals]
    # An earlier export's test split would share pairs with this one's only split.
    earlier = NAMES[1:] if cards and not request.splits else ()
    stale = [file for split in earlier for file in files_for(out, format, split)]
    _require_free(targets + stale, run, request.overwrite)

    choice = Choice(run, request)
    table, sources = _table(choice, threads, say)
    step = Step.of(len(run.pairs), choice.dropped)
    if not len(table) and not choice.changes:
        raise InputError(" ".join([f"{run.folder} has no pair to export.", *step.notes("pairs")]))
    if len(table) < (request.count or 0):
        say(f"There are only {len(table):,} rows, of the {request.count:,} asked for.")

    rows, withdrawn = {}, choice.changes.withdrawn(table) if choice.changes else []
    with ExitStack() as finished:  # No file takes its place before all are written.
        for file, write in withdrawals.items():  # The first to be written takes its place last.
            write(withdrawn, finished.enter_context(whole(file)))
        for number, (split, own) in enumerate(files.items()):
            part = table.filter(table["split"].to_numpy() == number).drop_columns("split")
            rows[split] = len(part)
            for file, write in own.items():
                write(part, finished.enter_context(whole(file)))
        for file in cards:
            finished.enter_context(whole(file)).write_text(card(choice, rows, sources), "utf-8")
    for file in stale:
        file.unlink(missing_ok=True)
    return Exported(step, rows, targets, run.increment, len(withdrawn))


def _require_free(targets: Iterable[Path], run: FinishedRun, overwrite: bool) -> None:
    own = {Path(str(place)).resolve() for place in (run.folder.storage / "pairs", run.folder.state)}
    for target in targets:
        if own.intersection(target.resolve().parents):
            raise InputError(f"{target} is among the run's own files. Give --out another place.")
        require_free([target], overwrite)


def _table(choice: Choice, threads: int, say: Say) -> tuple[pa.Table, set[str]]:
    """The rows with their `split`, and the sources of their sentences."""
    request, run = choice.request, choice.run
    if request.count:
        # A scored table fills three quarters with lower pairs, and may find few in one band.
        choice.draw(-(-request.count // 3) if request.training == "scored" else request.count)
    table = choice.pairs
    borrowed: Ints = np.empty(0, dtype=np.uint64)
    if request.training:
        trainer = Trainer(choice, threads, say)
        table, borrowed = getattr(trainer, request.training)(), trainer.borrowed
    if choice.splits:
        keep_splits(run, choice.splits, borrowed)
    sources = {name for n in (1, 2) for name in choice.pairs[f"source{n}"].unique().to_pylist()}
    if len(borrowed):
        homes = run.sentences["source_id"][np.searchsorted(run.sentences["id"], borrowed)]
        sources.update(run.sources[source] for source in homes.tolist())
    return table, sources
