"""Find neighbours: from sketches to candidate pairs, each with its promise."""

from collections import Counter
from dataclasses import asdict, dataclass

import numpy as np

from parejas.arrays import Columns, rows_of, stacked, unit_rows
from parejas.ids import pair_ids
from parejas.mining import cells
from parejas.mining.neighbours import Best, Reach, search
from parejas.mining.promise import LEVELS
from parejas.mining.restrictions import Restrictions
from parejas.settings import Settings
from parejas.stages.candidates import find_templates, rank_candidates
from parejas.stages.deduplicate import Sentences
from parejas.stages.job import Job
from parejas.stages.task import Receipt, Task, files, tallied, total
from parejas.store import tables
from parejas.store.shards import id_ranges

SMALL_CORPUS = 1000  # The model takes a few seconds for this many sentences.
ANY_COSINE = -1.01


@dataclass(frozen=True)
class Candidates:
    files: list[str]
    count: int
    counted_by_level: list[int]
    cells: str
    reach: Reach
    twins: list[str]
    unwanted: Counter[str]  # by kind; these and the spare ones are not in `count`
    spare: int


def reach_for(settings: Settings, sentences: int) -> Reach:
    if settings.exhaustive:
        return Reach(count=50, skeletons=0, min_cosine=ANY_COSINE)
    # About 1 in 500 pairs at the minimum score or over has sketches further apart than this.
    floor = 0.12 * min(settings.min_score, 3)
    return Reach(32, 32, ANY_COSINE if sentences <= SMALL_CORPUS else floor)


def find_neighbours(job: Job, sentences: Sentences, sketches: list[str]) -> Candidates:
    exhaustive = job.settings.exhaustive
    reach = reach_for(job.settings, sentences.count)
    if not sentences.count:  # The filters took all of them, and the report will say why.
        return Candidates([], 0, [0] * LEVELS, "", reach, [], Counter(), 0)
    count = 1 if exhaustive else cells.cell_count(sentences.count)
    layout = job.once(train_cells, sketches=sketches, count=count, sentences=sentences.count)
    cell_file, groups = layout["files"]["cells"], layout["groups"]
    routes = files(job.map(route, ({"bucket": b} for b in sketches), cell_file=cell_file), "routes")
    searches = job.map(
        search_group,
        ({"bucket": b, "group": g} for b in range(len(sketches)) for g in range(groups)),
        sketches=sketches,
        routes=routes,
        cell_file=cell_file,
        restrictions=job.restrictions,
        reach=asdict(reach),
    )
    found = files(searches, "found")
    merged = job.map(
        merge_groups,
        ({"bucket": b, "found": found[i * groups :][:groups]} for i, b in enumerate(sketches)),
        reach=asdict(reach),
    )
    ranked = job.map(
        rank_candidates,
        ({"bounds": bounds} for bounds in id_ranges(len(sketches))),
        neighbours=files(merged, "neighbours"),
        sketches=sketches,
        sentences=sentences.buckets,
        templates=job.once(find_templates, sketches=sketches)["files"]["templates"],
        kinds=job.settings.kinds,
        same_document=job.settings.same_document,
        keep_doubtful=job.settings.keep_doubtful,
        exhaustive=exhaustive,
    )
    by_level = np.sum([receipt["counted_by_level"] for receipt in ranked], axis=0).tolist()
    return Candidates(
        files(ranked, "candidates"),
        total(ranked, "pairs"),
        by_level,
        cell_file,
        reach,
        files(ranked, "twins"),
        tallied(ranked, "unwanted"),
        total(ranked, "spare"),
    )


def train_cells(task: Task, sketches: list[str], count: int, sentences: int) -> Receipt:
    parts, wanted = [], count * cells.SAMPLE_PER_CELL
    for bucket in sketches:  # The lowest ids are a random sample.
        parts.append(task.shards.columns(bucket, ["vector"])["vector"][:wanted])
        wanted -= len(parts[-1])
    sample = unit_rows(np.concatenate(parts))
    centroids = cells.train_cells(sample, count)
    shares = np.bincount(cells.probes(sample, centroids)[:, 0], minlength=len(centroids))
    groups = cells.group_cells(centroids, shares * (sentences / len(sample)))
    task.write("cells", tables.CELLS, {"centroid": centroids, "group": groups})
    return {"groups": int(groups.max()) + 1}


def route(task: Task, bucket: str, cell_file: str) -> Receipt:
    vectors = unit_rows(task.shards.columns(bucket, ["vector"])["vector"])
    probes = cells.probes(vectors, task.shards.columns(cell_file)["centroid"])
    task.write("routes", tables.ROUTES, {"probes": probes})
    return {}


def search_group(
    task: Task,
    bucket: int,
    group: int,
    sketches: list[str],
    routes: list[str],
    cell_file: str,
    restrictions: Receipt,
    reach: Receipt,
) -> Receipt:
    def routed(number: int) -> Columns:
        wanted = ["id", "vector", "skeleton", *tables.PLACE]
        return task.shards.columns(sketches[number], wanted) | task.shards.columns(routes[number])

    in_group = task.shards.columns(cell_file)["group"] == group
    parts = (routed(number) for number in range(len(sketches)))
    homes = (part | {"probes": part["probes"][:, :1]} for part in parts)
    members = stacked([rows_of(part, in_group[part["probes"][:, 0]]) for part in homes])
    found = search(routed(bucket), members, Restrictions(**restrictions), Reach(**reach))
    task.write("found", tables.FOUND, found)
    return {}


def merge_groups(task: Task, bucket: str, found: list[str], reach: Receipt) -> Receipt:
    queries = task.shards.columns(bucket, ["id", "skeleton"])
    best = Best(queries["skeleton"], Reach(**reach))
    for file in found:
        best.add(task.shards.columns(file))
    kept = best.result()
    own = rows_of(queries, kept["query"])
    pairs = {
        "id": pair_ids(own["skeleton"], kept["skeleton"]),
        "first": np.minimum(own["id"], kept["neighbour"]),
        "second": np.maximum(own["id"], kept["neighbour"]),
        "cosine": kept["cosine"],
    }
    task.write("neighbours", tables.NEIGHBOURS, rows_of(pairs, np.argsort(pairs["id"])))
    return {}
