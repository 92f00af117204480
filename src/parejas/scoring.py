"""Scores a user's own pairs: in this process, or on a cluster if there are many."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from dask.system import CPU_COUNT

from parejas.errors import InputError
from parejas.evaluation.output import output_format, output_name, write_scored
from parejas.evaluation.pairs import Pair, PairFile
from parejas.evaluation.rows import Format, row_file
from parejas.flows.services import Workers
from parejas.progress import Progress
from parejas.similarity.scorer import (
    UNCALIBRATED,
    Score,
    Scorer,
    ScoreStream,
    as_scores,
    blocks,
    index_pairs,
    load_scorer,
    read_calibration,
)
from parejas.store.atomic import require_folder, whole

PAIRS_AT_ONCE = 20_000
# Past this many characters for the default scorer, half a minute, a cluster pays for its start.
LARGE = 2_500_000


@dataclass(frozen=True)
class Request:
    files: Sequence[Path]
    out: Path | None
    scorers: Sequence[str]
    model: str | None
    columns: Sequence[str]
    format: Format | None
    workers: Workers


def score_here(scorer: Scorer, pairs: Iterable[Pair]) -> Iterator[Score]:
    for block in blocks(pairs, PAIRS_AT_ONCE):
        yield from as_scores(*scorer.score(*index_pairs(block), CPU_COUNT))


def score_files(request: Request, progress: Progress) -> list[Path]:
    """Check every line of every file first, so that a bad one costs no time and shifts nothing."""
    with ExitStack() as cleanup:
        opened = (cleanup.enter_context(row_file(path, request.format)) for path in request.files)
        files = [PairFile(rows, request.columns) for rows in opened]
        targets = _targets(files, request)
        characters = sum(_survey(file, progress) for file in files)
        scorers = [load_scorer(name, request.model, progress.say) for name in request.scorers]
        for scorer, own in zip(scorers, targets, strict=True):
            write = partial(_write, files, own)
            if (
                request.workers.workers
                or request.workers.remote
                or characters * scorer.cost > LARGE
            ):
                from parejas.flows.scoring import score_on_cluster

                score_on_cluster(scorer, [f.rows for f in files], write, request.workers, progress)
            else:
                write(partial(score_here, scorer))
            if not scorer.calibrated:
                progress.say(UNCALIBRATED)
    return [target for own in targets for target in own if target]


def _targets(files: Sequence[PairFile], request: Request) -> list[list[Path | None]]:
    """For each scorer, where each file's answers go. None is standard output."""
    for name in request.scorers:
        read_calibration(name)
    if request.out is None:
        tables = any(output_format(file) != "txt" for file in files)
        if request.scorers[1:] or (tables and files[1:]):
            raise InputError("Several profiles, or several tables, need --out and a folder.")
        return [[None] * len(files)]
    require_folder(request.out)
    folders = [request.out / Path(name).resolve().name for name in request.scorers]
    targets = [
        [folder / output_name(file) for file in files]
        for folder in (folders if folders[1:] else [request.out])
    ]
    taken = {file.rows.path.resolve() for file in files}
    for target in (target for own in targets for target in own):
        if target.resolve() in taken:
            raise InputError(f"{target} would be overwritten. Give the files different names.")
        taken.add(target.resolve())
    return [[*own] for own in targets]


def _survey(file: PairFile, progress: Progress) -> int:
    """Say what will get no score, and count the characters of what will."""
    heading = [*file.titles, *filter(None, [file.header])]
    characters = empty = blank_run = 0
    spanning: list[int] = []
    for row, pair in file:
        if pair:
            characters += len(pair[0]) + len(pair[1])
            empty, blank_run = empty + blank_run, 0
            if file.rows.format == "csv" and "\n" in "".join(row.cells.values()):
                spanning.append(row.line)
        else:
            blank_run += row not in heading
    name = file.rows.name
    plain_header = not file.guessed and output_format(file) != "txt"
    for row in file.titles if plain_header else heading:
        what = "a header" if row is file.header else "a title"
        progress.say(f"{file.rows.where(row)} is taken for {what}, and gets no score.")
    if file.guessed and max(file.width, len(file.names)) > 2:
        one, two = (file.names.get(key) or key + 1 for key in file.keys)
        progress.say(f"{name}: the sentences are taken from the columns {one} and {two}.")
    if empty:
        progress.say(f"{name}: {empty:,} empty rows stay empty in the output.")
    if spanning:
        progress.say(f"{name}: {len(spanning):,} rows span several lines, from line {spanning[0]}.")
    return characters


def _write(files: Sequence[PairFile], targets: Sequence[Path | None], score: ScoreStream) -> None:
    for file, target in zip(files, targets, strict=True):
        format = output_format(file)
        if format == "parquet" and target is None:
            format = "jsonl"
        with _stream(target) as out:
            write_scored(file, score(file.pairs()), out, format)


@contextmanager
def _stream(target: Path | None) -> Iterator[IO[bytes]]:
    if target is None:
        yield sys.stdout.buffer
    else:
        with whole(target) as partial_file, partial_file.open("wb") as out:
            yield out
