"""Index: each new sketch goes to its home cell. A refresh trains new cells, and moves them all."""

from dataclasses import dataclass

import numpy as np

from parejas.arrays import Columns, Floats, rows_of, stacked, unit_rows
from parejas.mining import cells
from parejas.mining.promise import RANKING
from parejas.stages.deduplicate import Sentences
from parejas.stages.job import Job
from parejas.stages.segments import merged
from parejas.stages.sketch import Sketched
from parejas.stages.task import Receipt, Task, files
from parejas.store import tables
from parejas.store.manifest import Segment
from parejas.store.shards import as_columns

# A refresh searches everything again. Doing so at each doubling costs twice one search in all.
GROWTH = 2


@dataclass(frozen=True)
class Index:
    sketches: list[Segment]
    cell_file: str
    cells: int
    crowding: float
    refreshed: bool

    @property
    def files(self) -> list[str]:
        return [file for segment in self.sketches for file in segment.files]


def index(job: Job, sentences: Sentences, sketched: Sketched, reason: str = "") -> Index:
    """`reason` asks for a refresh."""
    frozen = job.before.frozen
    earlier = [] if "sketch" in job.order.redo else job.before.tables.get("sketches", [])
    if frozen and "search" not in job.order.redo and not reason:
        if sentences.count >= GROWTH * frozen.sentences:
            reason = "the corpus has doubled"
        elif frozen.estimate is not None and frozen.ranking != RANKING:
            reason = "an upgrade has changed how candidates are ranked"
        else:
            [cell_file] = job.earlier(tables.CELLS)
            new = _stored(job, sketched.files, sketched.count, cell_file, frozen.cells)
            extended = _measured(job, [new, *earlier], cell_file, frozen.cells, refreshed=False)
            if extended.crowding < GROWTH * frozen.crowding:
                return extended
            reason = "new sentences have crowded some cells"
    if reason:
        job.notes.append(f"Chose the cells and the gate again, since {reason}")
        job.progress.say(f"Choosing the cells and the gate again, since {reason}.")

    everything = [*sketched.files, *(file for segment in earlier for file in segment.files)]
    cell_file, count = _train(job, sentences, everything)
    live = sentences.occurrences.files if earlier else []
    whole = _stored(job, everything, sentences.stored, cell_file, count, live)
    return _measured(job, [whole], cell_file, count, refreshed=True)


def _train(job: Job, sentences: Sentences, sketches: list[str]) -> tuple[str, int]:
    """Regions first, and then the cells of each. Near cells so get near numbers."""
    wanted = 1 if job.settings.exhaustive else cells.cell_count(sentences.count)
    if wanted == 1:
        return job.shards.write(tables.CELLS, {"centroid": np.zeros((1, 1))}), 1
    regions, live = cells.region_count(wanted), sentences.places.files
    top = job.once(
        train_regions,
        sketches=sketches,
        count=regions,
        share=regions * cells.SAMPLE_PER_REGION / sentences.count,
        live=live,
    )
    share = cells.sample_share(wanted, sentences.count)
    samples = job.map(
        route,
        ({"file": file} for file in sketches),
        cell_file=top["files"]["cells"],
        share=share,
        live=live,
    )
    trained = job.map(
        train_region,
        ({"region": region} for region in range(top["cells"])),
        samples=files(samples, "sketches"),
        cells_per_row=wanted / (share * sentences.count),
    )
    parts = [job.shards.columns(own["files"]["cells"]) for own in trained if own["files"]]
    centroids = stacked(parts)
    return job.shards.write(tables.CELLS, centroids), len(centroids["centroid"])


def _stored(
    job: Job,
    sketches: list[str],
    rows: int,
    cell_file: str,
    count: int,
    live: list[str] | None = None,
) -> Segment:
    routed = job.map(route, ({"file": file} for file in sketches), cell_file=cell_file)
    return merged(job, tables.SKETCHES, files(routed, "sketches"), rows, live or [], keys=count)


def _measured(
    job: Job, segments: list[Segment], cell_file: str, count: int, refreshed: bool
) -> Index:
    sketches = [file for segment in segments for file in segment.files]
    crowding = job.once(measure_cells, sketches=sketches, count=count)["crowding"]
    return Index(segments, cell_file, count, crowding, refreshed)


def _sample(task: Task, file: str, share: float, live: list[str]) -> Columns:
    """Ids are hashes, so the lowest are a random sample, and the same under any sharding."""
    sketches = task.shards.columns(file)
    sample = rows_of(sketches, sketches["id"] <= share * 2.0**64)
    return rows_of(sample, task.shards.holds([live], sample["id"]))


def _vectors(sample: Columns) -> Floats:
    return unit_rows(sample["vector"][np.unique(sample["id"], return_index=True)[1]])


def train_regions(
    task: Task, sketches: list[str], count: int, share: float, live: list[str]
) -> Receipt:
    parts = [_sample(task, file, share, live) for file in sketches]
    centroids = cells.train_cells(_vectors(stacked([p for p in parts if len(p["id"])])), count)
    task.write(tables.CELLS, {"centroid": centroids})
    return {"cells": len(centroids)}


def train_region(task: Task, region: int, samples: list[str], cells_per_row: float) -> Receipt:
    sample = as_columns(task.shards.in_range(samples, [region, region], tables.SKETCHES))
    if len(sample["id"]):
        vectors = _vectors(sample)
        count = max(1, round(len(vectors) * cells_per_row))
        task.write(tables.CELLS, {"centroid": cells.train_cells(vectors, count)})
    return {}


def route(
    task: Task, file: str, cell_file: str, share: float = 1, live: list[str] | None = None
) -> Receipt:
    sketches = _sample(task, file, share, live) if live else task.shards.columns(file)
    sketches["cell"] = cells.homes(sketches["vector"], task.shards.columns(cell_file)["centroid"])
    task.write(tables.SKETCHES, rows_of(sketches, np.argsort(sketches["cell"], kind="stable")))
    return {}


def measure_cells(task: Task, sketches: list[str], count: int) -> Receipt:
    sizes = np.zeros(count, dtype=np.int64)
    for file in sketches:
        sizes += np.bincount(task.shards.columns(file, ["cell"])["cell"], minlength=count)
    return {"crowding": cells.crowding(sizes)}
