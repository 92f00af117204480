"""Find neighbours: the sentences that are new, or occur in new places, against all of them."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass

import numpy as np

from parejas.arrays import Columns, rows_of, stacked
from parejas.ids import pair_ids
from parejas.mining import cells
from parejas.mining.kinds import LARGE_TEMPLATE
from parejas.mining.neighbours import ANY_COSINE, Reach, search
from parejas.mining.promise import LEVELS
from parejas.mining.rare_words import RARE_WORDS, still_rare
from parejas.mining.restrictions import Restrictions
from parejas.settings import Settings
from parejas.similarity.sketch import shipped_table
from parejas.stages.candidates import Context, rank_candidates
from parejas.stages.deduplicate import Sentences
from parejas.stages.index import Index
from parejas.stages.job import Job
from parejas.stages.segments import merged
from parejas.stages.sketch import Sketched
from parejas.stages.task import Receipt, Task, files, tallied, total
from parejas.store import tables
from parejas.store.manifest import Segment
from parejas.store.shards import Range, id_ranges

SMALL_CORPUS = 1000  # The model takes a few seconds for this many sentences.
# By the log of the sentences. Chance neighbours multiply with them, only for the gate to refuse.
# Of the pairs that real news gives, 99% have a cosine over 0.48, and the floor ends at 0.46.
FLOOR_RISE = {4: 1.0, 5: 1.15, 7: 1.28}
# A task reads every cell that its queries probe, so more queries make that cheaper for each.
FEW_QUERIES, MANY_QUERIES, USUAL_TASKS = 3000, 50_000, 12
NEIGHBOURS_PER_TASK = 200_000
SKELETONS_PER_TASK = 2_000_000


@dataclass(frozen=True)
class Candidates:
    files: list[str]
    count: int
    counted_by_level: list[int]
    context: Context
    reach: Reach
    twins: list[Segment]  # all that the run has
    unwanted: Counter[str]  # by kind; these and the spare ones are not in `count`
    spare: int


def reach_for(settings: Settings, sentences: int) -> Reach:
    if settings.exhaustive:
        return Reach(count=50, skeletons=0, min_cosine=ANY_COSINE)
    if sentences <= SMALL_CORPUS:
        return Reach(32, 32, ANY_COSINE)
    # About 1 in 500 pairs at the minimum score or over has sketches further apart than this.
    floor = 0.12 * min(settings.min_score, 3)
    rise = float(np.interp(math.log10(sentences), [*FLOOR_RISE], [*FLOOR_RISE.values()]))
    return Reach(32, 32, floor, floor * rise)


def find_neighbours(job: Job, sentences: Sentences, sketched: Sketched, index: Index) -> Candidates:
    reach, places = reach_for(job.settings, sentences.count), sentences.places.files
    joined = job.map(
        join_places,
        ({"file": file} for file in index.files),
        places=places,
        sentences=sketched.segments,
        everyone=index.refreshed,
    )
    members = list(zip(index.files, files(joined, "members"), strict=True))
    searched = job.map(
        search_queries,
        ({"parts": parts} for parts in _query_plans([receipt["queries"] for receipt in joined])),
        members=members,
        cell_file=index.cell_file,
        restrictions=job.restrictions,
        reach=asdict(reach),
    )
    templates = job.map(
        find_templates,
        ({"bounds": own} for own in id_ranges(sentences.count // SKELETONS_PER_TASK + 1)),
        members=members,
    )
    context = Context(
        sentences=sketched.segments,
        places=places,
        templates=files(templates, "templates"),
        kinds=sorted(job.settings.kinds),
        same_document=job.settings.same_document,
        keep_doubtful=job.settings.keep_doubtful,
    )
    tasks = math.ceil(total(searched, "neighbours") / NEIGHBOURS_PER_TASK)
    ranked = job.map(
        rank_candidates,
        ({"bounds": bounds} for bounds in id_ranges(tasks)),
        neighbours=files(searched, "neighbours"),
        context=asdict(context),
        exhaustive=job.settings.exhaustive,
        min_score=job.settings.min_score,
        everyone=index.refreshed,
    )
    twins = merged(job, tables.TWINS, files(ranked, "twins"), total(ranked, "twins"))
    by_level = sum((np.array(own["counted_by_level"]) for own in ranked), np.zeros(LEVELS, int))
    return Candidates(
        files(ranked, "candidates"),
        total(ranked, "pairs"),
        by_level.tolist(),
        context,
        reach,
        [twins] if index.refreshed else [twins, *job.before.tables["twins"]],
        tallied(ranked, "unwanted"),
        total(ranked, "spare"),
    )


def _query_plans(queries: list[int]) -> Iterator[list[tuple[int, int, int]]]:
    """For each task, files and the range of their queries that it takes."""
    count = sum(queries)
    tasks = max(min(count // FEW_QUERIES, USUAL_TASKS), math.ceil(count / MANY_QUERIES))
    starts = np.cumsum([0, *queries]).tolist()
    for low, high in id_ranges(tasks, count):
        spans = ((n, low - start, high + 1 - start) for n, start in enumerate(starts[:-1]))
        yield [(n, max(a, 0), b) for n, a, b in spans if min(b, queries[n]) > max(a, 0)]


def join_places(
    task: Task, file: str, places: list[str], sentences: list[list[str]], everyone: bool
) -> Receipt:
    ids = task.shards.columns(file, ["id"])["id"]
    live = task.shards.holds([places], ids)
    found = task.shards.look_up([places], ids[live], [*tables.PLACE, "change"])
    found["asks"] = (found["change"] != tables.SAME) | everyone
    members = {name: np.zeros(len(ids), dtype=column.dtype) for name, column in found.items()}
    members["rare_words"] = np.full((len(ids), RARE_WORDS), -1)
    if live.any():
        key_words = task.shards.look_up(sentences, ids[live], ["key_words"])["key_words"]
        found["rare_words"] = key_words[:, :RARE_WORDS]
    for name, column in found.items():
        members[name][live] = column
    task.write(tables.MEMBERS, members)
    return {"queries": int(found["asks"].sum())}


def search_queries(
    task: Task,
    parts: list[tuple[int, int, int]],
    members: list[tuple[str, str]],
    cell_file: str,
    restrictions: Receipt,
    reach: Receipt,
) -> Receipt:
    def table(number: int) -> Columns:
        return task.shards.columns(members[number][0]) | task.shards.columns(members[number][1])

    def asking(number: int, start: int, stop: int) -> Columns:
        own = table(number)
        return rows_of(own, np.flatnonzero(own["asks"])[start:stop])

    queries = stacked([asking(*part) for part in parts])
    queries["probes"] = cells.probes(queries["vector"], task.shards.columns(cell_file)["centroid"])
    # The nearest files first: their neighbours raise the bars for the rest.
    order = sorted(range(len(members)), key=lambda number: abs(number - parts[0][0]))
    words = (task.shards.columns(own, ["rare_words"])["rare_words"] for _, own in members)
    rare = still_rare(words, len(shipped_table().idf))
    found = search(queries, map(table, order), rare, Restrictions(**restrictions), Reach(**reach))
    ids, skeletons = (queries[name][found["query"]] for name in ("id", "skeleton"))
    pairs = {
        "id": pair_ids(skeletons, found["skeleton"]),
        "first": np.minimum(ids, found["neighbour"]),
        "second": np.maximum(ids, found["neighbour"]),
        "cosine": found["cosine"],
    }
    task.write(tables.NEIGHBOURS, rows_of(pairs, np.argsort(pairs["id"])))
    return {"neighbours": len(ids)}


def find_templates(task: Task, bounds: Range, members: list[tuple[str, str]]) -> Receipt:
    """The skeletons in a range that many sentences share."""
    parts = []
    for sketches, places in members:
        own = task.shards.columns(sketches, ["id", "skeleton"])
        live = task.shards.columns(places, ["sides"])["sides"] != 0
        parts.append(
            rows_of(own, live & (bounds[0] <= own["skeleton"]) & (own["skeleton"] <= bounds[1]))
        )
    found = stacked(parts)
    skeletons = found["skeleton"][np.unique(found["id"], return_index=True)[1]]
    ids, counts = np.unique(skeletons, return_counts=True)
    task.write(tables.TEMPLATES, {"id": ids[counts >= LARGE_TEMPLATE]})
    return {}
