"""Train, dev and test. A run's splits are drawn once, from all its pairs, and kept in the run.

A split at random would cut a third of the pairs and leave 1% in dev. So the stories and sentences
that pairs join are clustered first, and whole clusters are dealt out.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from filelock import FileLock
from scipy.cluster.hierarchy import DisjointSet

from parejas.arrays import Columns, Floats, Ints
from parejas.errors import InputError
from parejas.exporting.finished import FinishedRun, ids_in
from parejas.ids import pair_ids
from parejas.store import tables

NAMES = ("train", "dev", "test")
CROSSING = -1
USUAL_SHARES = (80, 10, 10)
_DOCUMENTS, _SENTENCES, _SHARES = (
    f"splits/{n}.arrow" for n in ("documents", "sentences", "shares")
)


@dataclass(frozen=True)
class Splits:
    documents: Columns
    sentences: Columns

    def of(self, sentences: Ints, documents: Ints) -> Ints:
        """The split of each sentence in its document."""
        return _agreed(_split_of(self.sentences, sentences), _split_of(self.documents, documents))

    def of_pairs(self, pairs: pa.Table) -> Ints:
        one, two = (
            self.of(ids_in(pairs, f"sentence{side}_id"), ids_in(pairs, f"document{side}_id"))
            for side in (1, 2)
        )
        return _agreed(one, two)


def _split_of(table: Columns, ids: Ints) -> Ints:
    return table["split"][np.searchsorted(table["id"], ids)]


def _agreed(one: Ints, two: Ints) -> Ints:
    return np.where(one == two, one, CROSSING)


def splits_of(run: FinishedRun, asked: tuple[float, float, float] | None) -> Splits:
    shares = np.divide(asked or USUAL_SHARES, sum(asked or USUAL_SHARES))
    if not (run.shards.folder / _SHARES).exists():
        with FileLock(run.shards.folder / "splits.lock"):
            if not (run.shards.folder / _SHARES).exists():
                _draw(run, shares)
    given = run.shards.columns(_SHARES)["share"]
    if asked and not np.allclose(given, shares):
        raise InputError(
            f"{run.folder.path} has been split {' '.join(f'{100 * s:.3g}' for s in given)}, and a "
            "split never changes once given. Leave out --shares, or mine into a new folder."
        )
    return Splits(run.shards.columns(_DOCUMENTS), run.shards.columns(_SENTENCES))


def _draw(run: FinishedRun, shares: Floats) -> None:
    ends = [run.story_of(ids_in(run.pairs, f"document{side}_id")) for side in (1, 2)]
    ends += [run.family_of(ids_in(run.pairs, f"sentence{side}_id")) for side in (1, 2)]
    nodes, links = np.unique(np.column_stack(ends), return_inverse=True)
    dealt = {"id": nodes, "split": deal(links.reshape(-1, 4), len(nodes), shares)}

    def unless_dealt(ids: Ints, split: Ints) -> Ints:
        known = np.isin(ids, nodes)
        split[known] = _split_of(dealt, ids[known])
        return split

    stories = run.stories["story"]
    at_random = np.searchsorted(np.cumsum(shares[:2]), pair_ids(stories, stories) / 2.0**64)
    documents = {"id": run.stories["id"], "split": unless_dealt(stories, at_random)}
    families = run.family_of(run.sentences["id"])
    homes = run.sentences["document"][np.searchsorted(run.sentences["id"], families)]
    split = unless_dealt(families, _split_of(documents, homes))
    run.shards.write(_DOCUMENTS, tables.SPLITS, documents)
    run.shards.write(_SENTENCES, tables.SPLITS, {"id": run.sentences["id"], "split": split})
    run.shards.write(_SHARES, tables.SHARES, {"share": shares})  # Last, so it marks them whole.


def deal(links: Ints, count: int, shares: Floats) -> Ints:
    """A split for each of `count` nodes. Each row of `links`, best first, wants to be in one."""
    clusters = DisjointSet(range(count))
    sizes = [0] * count  # in links, at each cluster's root
    largest = max(1, float(shares.max()) * len(links) * 0.9)
    for link in links.tolist():
        roots = {clusters[node] for node in link}
        size = 1 + sum(sizes[root] for root in roots)
        if size <= largest:
            for root in roots:
                sizes[root] = 0
                clusters.merge(link[0], root)
            sizes[clusters[link[0]]] = size
    split = np.full(count, shares.argmax(), dtype=np.int8)
    room = shares * sum(sizes)
    for root in sorted(np.flatnonzero(sizes).tolist(), key=lambda root: -sizes[root]):
        split[root] = room.argmax()
        room[split[root]] -= sizes[root]
    return split[[clusters[node] for node in range(count)]]
