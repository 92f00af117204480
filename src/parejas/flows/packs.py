"""Scans PPDB packs for `lexical intersect`: here if they are small, and else a task for each."""

from collections.abc import Set
from functools import partial
from pathlib import Path

from parejas.flows.passing import passing_flow, stage
from parejas.flows.services import Workers
from parejas.ids import content_id
from parejas.lexical.intersecting import Scan, scan_pack
from parejas.lexical.ppdb import Pack
from parejas.progress import Progress
from parejas.similarity.scorer import load_scorer
from parejas.stages.task import Receipt, Task
from parejas.stages.tasks import Tasks

LARGE = 200_000_000  # bytes on disk


def scan_packs(
    packs: list[Pack], workers: Workers, progress: Progress, phrases: Set[str]
) -> list[Scan]:
    files = {str(pack.path.absolute()): pack.path.stat() for pack in packs}
    if not (workers.workers or workers.remote) and sum(f.st_size for f in files.values()) < LARGE:
        return [scan_pack(pack.path, phrases) for pack in packs]
    largest_first = sorted(files, key=lambda name: -files[name].st_size)
    each = [{"file": n, "version": [files[n].st_size, files[n].st_mtime_ns]} for n in largest_first]

    def work(tasks: Tasks) -> list[Scan]:
        return stage(tasks, "scan", partial(tasks.map, scan_file, each, phrases=sorted(phrases)))

    name, no_model = "parejas-lexical-intersect", load_scorer("lexical")
    return passing_flow(
        name, work, content_id(each), no_model, workers, progress, packs=list(files)
    )


def scan_file(task: Task, file: str, version: list[int], phrases: list[str]) -> Receipt:
    """`version` keeps a resumed flow from using the receipt of a file that has changed."""
    return scan_pack(Path(file), set(phrases))
