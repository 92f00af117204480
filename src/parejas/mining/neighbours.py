"""Finds each sketch's nearest neighbours among those that it may be paired with.

A search for the top k would spend them on neighbours that a restriction then refuses, or on one
large template. So FAISS is asked for all above a bar, and each query's bar rises as it collects
neighbours that count.
"""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from parejas.arrays import (
    Columns,
    Flags,
    Floats,
    Ints,
    groups_of,
    rank_in_run,
    rows_of,
    run_starts,
    stacked,
    unit_rows,
)
from parejas.mining.rare_words import sharing
from parejas.mining.restrictions import Restrictions
lazy from parejas.mining.tuned import faiss

ANY_COSINE = -1.01
# Together these bound the results in memory, even where everything is similar to everything.
MEMBERS_AT_ONCE = 1024
QUERIES_AT_ONCE = 1024
PENDING = 300_000
PAIRS_AT_ONCE = 256  # Few enough to stay in the processor's cache.


@dataclass(frozen=True)
class Reach:
    """A sentence keeps its `count` nearest, and the nearest of each of `skeletons` skeletons."""

    count: int
    skeletons: int
    min_cosine: float
    min_in_cells: float = ANY_COSINE  # a higher one, for sketches that share no rare word


class Best:
    """The best neighbours seen so far for each query."""

    def __init__(self, skeletons: Ints, reach: Reach) -> None:
        self._skeletons, self._reach = skeletons, reach
        self._nearest_bar = np.full(len(skeletons), reach.min_cosine, dtype=np.float32)
        self._skeleton_bar = self._nearest_bar.copy()
        self._parts: list[Columns] = [
            {
                "query": np.empty(0, np.int32),
                "neighbour": np.empty(0, np.uint64),
                "skeleton": np.empty(0, np.uint64),
                "cosine": np.empty(0, np.float32),
            }
        ]
        self._pending = 0

    def bars(self, queries: Ints) -> Floats:
        """The cosine under which a neighbour is of no use."""
        return self._skeleton_bar[queries] if self._reach.skeletons else self._nearest_bar[queries]

    def add(self, found: Columns) -> None:
        query = found["query"]
        # In a large template, nearly all results end here, before they cost a sort.
        sibling = found["skeleton"] == self._skeletons[query]
        useful = ~sibling | (found["cosine"] >= self._nearest_bar[query])
        self._parts.append(rows_of(found, useful))
        self._pending += int(useful.sum())
        if self._pending > max(PENDING, len(self._parts[0]["query"])):
            self.result()

    def result(self) -> Columns:
        """The neighbours by query, nearest first."""
        found = stacked(self._parts)
        found = rows_of(found, np.argsort(found["query"] * 4.0 - found["cosine"], kind="stable"))
        kept = self._take(
            found, np.arange(len(found["query"])), self._reach.count, self._nearest_bar
        )
        if self._reach.skeletons:
            # Adding the query to a hash gives a key for the two together.
            key = found["skeleton"] + found["query"].astype(np.uint64)
            firsts = np.sort(np.unique(key, return_index=True)[1])
            kept |= self._take(found, firsts, self._reach.skeletons, self._skeleton_bar)
        self._parts, self._pending = [rows_of(found, kept)], 0
        return self._parts[0]

    @staticmethod
    def _take(found: Columns, rows: Ints, count: int, bars: Floats) -> Flags:
        """Mark each query's first `count` among `rows`, and raise its bar to the last of them."""
        rank = rank_in_run(found["query"][rows])
        last = rows[rank == count - 1]
        bars[found["query"][last]] = found["cosine"][last]
        taken = np.zeros(len(found["query"]), dtype=bool)
        taken[rows[rank < count]] = True
        return taken


def search(
    queries: Columns,
    members: Iterable[Columns],
    rare: Flags,
    restrictions: Restrictions,
    reach: Reach,
) -> Columns:
    """Search the cells that queries probe, and the members that share a `rare` word with them.

    Each table of `members` is sorted by `cell`, and has sketches, places and rare words. A member
    without `sides` is passed over.
    """
    best = Best(queries["skeleton"], reach)
    # FAISS takes one bar for all queries. An extra dimension subtracts each query's own.
    vectors = _with_extra(queries["vector"], 0)
    index = faiss.IndexFlatIP(vectors.shape[1])
    probed, width = queries["probes"].ravel(), queries["probes"].shape[1]
    askers = {int(probed[group[0]]): group // width for group in groups_of(probed)}

    def in_cells(table: Columns) -> Iterator[Columns]:
        starts = run_starts(table["cell"]).tolist()
        for first, stop in itertools.pairwise([*starts, len(table["cell"])]):
            if (interested := askers.get(int(table["cell"][first]))) is None:
                continue
            for start in range(first, stop, MEMBERS_AT_ONCE):
                index.reset()
                index.add(_with_extra(table["vector"][start:stop][:MEMBERS_AT_ONCE], -1))
                for done in range(0, len(interested), QUERIES_AT_ONCE):
                    asking = interested[done : done + QUERIES_AT_ONCE]
                    asked = vectors.take(asking, axis=0)
                    asked[:, -1] = best.bars(asking).clip(reach.min_in_cells)
                    limits, margins, positions = index.range_search(asked, 0)
                    counts = (limits[1:] - limits[:-1]).astype(np.int64)
                    yield {
                        "query": asking.repeat(counts),
                        "member": positions + start,
                        "cosine": margins + asked[:, -1].repeat(counts),
                    }

    def by_rare_words(table: Columns) -> Iterator[Columns]:
        for met in sharing(queries["rare_words"], table["rare_words"], rare):
            met["cosine"] = _cosines(vectors[:, :-1], table["vector"], met)
            met = rows_of(met, met["cosine"] > best.bars(met["query"]))
            in_reach = queries["probes"][met["query"]] == table["cell"][met["member"], None]
            yield rows_of(met, ~(in_reach.any(axis=1) & (met["cosine"] > reach.min_in_cells)))

    for table in members:
        for met in _gathered(itertools.chain(in_cells(table), by_rare_words(table))):
            query, member = met["query"], met["member"]
            found = {
                "query": query.astype(np.int32),
                "neighbour": table["id"][member],
                "skeleton": table["skeleton"][member],
                "cosine": met["cosine"],
            }
            allowed = restrictions.allow(queries, query, table, member)
            allowed &= (table["sides"][member] != 0) & (queries["id"][query] != found["neighbour"])
            best.add(rows_of(found, allowed))
    return best.result()


def _cosines(queries: Floats, members: Floats | Ints, met: Columns) -> Floats:
    """`queries` are of length one."""
    cosines = np.empty(len(met["query"]), dtype=np.float32)
    for start in range(0, len(cosines), PAIRS_AT_ONCE):
        block = slice(start, start + PAIRS_AT_ONCE)
        others = unit_rows(members.take(met["member"][block], axis=0))
        cosines[block] = np.vecdot(queries[met["query"][block]], others)
    return cosines


def _gathered(parts: Iterable[Columns]) -> Iterator[Columns]:
    """Most meetings find a few rows, and NumPy's cost for each call would rule."""
    waiting, rows = [], 0
    for part in parts:
        waiting.append(part)
        if (rows := rows + len(part["query"])) > PENDING / 8:
            yield stacked(waiting)
            waiting, rows = [], 0
    if waiting:
        yield stacked(waiting)


def _with_extra(vectors: Floats | Ints, value: float) -> Floats:
    extended = np.empty((len(vectors), vectors.shape[1] + 1), dtype=np.float32)
    extended[:, :-1], extended[:, -1] = vectors, 0
    faiss.normalize_L2(extended)
    extended[:, -1] = value
    return extended
