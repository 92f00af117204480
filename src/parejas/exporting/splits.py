"""Train, dev and test. The run keeps every split that it has given, and never changes one.

A split at random would cut a third of the pairs and leave 1% in dev. So the stories and sentences
that pairs join are clustered first, and whole clusters are dealt out. What later increments add
follows what it is linked to.
"""

import json
from compression import zstd
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
lazy from scipy.cluster.hierarchy import DisjointSet

from parejas.arrays import Columns, Floats, Ints, rows_of, stacked
from parejas.errors import InputError
from parejas.ids import pair_ids
from parejas.stages.finished import FinishedRun, ids_in
from parejas.store import tables
from parejas.store.shards import as_columns, write_arrow
from parejas.store.spares import packed, read_either, write_both

NAMES = ("train", "dev", "test")
CROSSING, UNDEALT = -1, -2
USUAL_SHARES = (80, 10, 10)
FILE = "splits.zst"


@dataclass(frozen=True)
class Splits:
    shares: Floats
    given: Columns  # by id: of sentences, of documents, and of the keys that versions share
    kept: Ints  # the ids that the run has stored

    def of_ids(self, ids: Ints) -> Ints:
        return _looked_up(self.given, ids)

    def of(self, sentences: Ints, documents: Ints) -> Ints:
        """The split of each sentence in its document."""
        return _agreed(self.of_ids(sentences), self.of_ids(documents))

    def of_pairs(self, pairs: pa.Table) -> Ints:
        one, two = (
            self.of(ids_in(pairs, f"sentence{side}_id"), ids_in(pairs, f"document{side}_id"))
            for side in (1, 2)
        )
        return _agreed(one, two)

    def packed(self) -> bytes:
        write_arrow(sink := pa.BufferOutputStream(), tables.SPLITS, self.given)
        content = json.dumps(self.shares.tolist()).encode() + b"\n" + sink.getvalue().to_pybytes()
        return packed(content)

    @classmethod
    def unpacked(cls, data: bytes) -> Splits:
        shares, _, table = zstd.decompress(data).partition(b"\n")
        given = as_columns(pa.ipc.open_file(table).get_batch(0))
        return cls(np.array(json.loads(shares)), given, given["id"])


def _looked_up(table: Columns, ids: Ints) -> Ints:
    split = np.full(len(ids), UNDEALT, dtype=np.int8)
    if len(table["id"]):
        rows = np.minimum(np.searchsorted(table["id"], ids), len(table["id"]) - 1)
        split = np.where(table["id"][rows] == ids, table["split"][rows], split)
    return split


def _agreed(one: Ints, two: Ints) -> Ints:
    return np.where(one == two, one, CROSSING)


def splits_of(run: FinishedRun, asked: tuple[float, float, float] | None) -> Splits:
    """The caller holds the run's lock for reading, which only one process has at a time."""
    shares = np.divide(asked or USUAL_SHARES, sum(asked or USUAL_SHARES))
    none = as_columns(tables.SPLITS.schema.empty_table())
    stored = read_either(run.folder.state, FILE, Splits.unpacked) or Splits(
        shares, none, none["id"]
    )
    if asked and not np.allclose(stored.shares, shares):
        given = " ".join(f"{100 * share:.3g}" for share in stored.shares)
        raise InputError(
            f"{run.folder} has been split {given}, and a split never changes once given. "
            "Leave out --shares, or mine into a new folder."
        )
    return _extended(run, stored)


def keep_splits(run: FinishedRun, splits: Splits, borrowed: Ints) -> None:
    """Store the splits of all pairs, and of the `borrowed` sentences, with their copies.

    Nobody has seen the others, so they stay free to follow a partner that is yet to come.
    """
    sentences, documents = run.sentences, run.stories
    homes = sentences["document"][np.searchsorted(sentences["id"], borrowed)]
    seen = [ids_in(run.pairs, f"sentence{side}_id") for side in (1, 2)]
    families = run.family_of(np.concatenate([borrowed, *seen]))
    seen = [ids_in(run.pairs, f"document{side}_id") for side in (1, 2)]
    shown = np.isin(documents["story"], run.story_of(np.concatenate([homes, *seen])))
    ids = [sentences["id"][np.isin(run.family_of(sentences["id"]), families)], splits.kept]
    ids += [documents[name][shown] for name in ("id", "key")]
    given = rows_of(splits.given, np.isin(splits.given["id"], np.concatenate(ids)))
    write_both(run.folder.state, FILE, replace(splits, given=given).packed())


def _inherited(groups: Ints, splits: Ints) -> Columns:
    """The split that each group's members have. If they differ, nothing may join them."""
    dealt = splits >= 0
    ids, group = np.unique(groups[dealt], return_inverse=True)
    seen = np.zeros((len(ids), len(NAMES)), dtype=bool)
    seen[group, splits[dealt]] = True
    return {"id": ids, "split": np.where(seen.sum(1) == 1, seen.argmax(1), CROSSING)}


def _extended(run: FinishedRun, stored: Splits) -> Splits:
    documents, sentences = run.stories, run.sentences
    stories, families = documents["story"], run.family_of(sentences["id"])
    own = stored.of_ids(documents["id"])
    own = np.where(own == UNDEALT, stored.of_ids(documents["key"]), own)
    fixed = _inherited(
        np.concatenate([stories, families]), np.concatenate([own, stored.of_ids(sentences["id"])])
    )

    ends = [run.story_of(ids_in(run.pairs, f"document{side}_id")) for side in (1, 2)]
    ends += [run.family_of(ids_in(run.pairs, f"sentence{side}_id")) for side in (1, 2)]
    nodes, links = np.unique(np.column_stack(ends), return_inverse=True)
    split = deal(links.reshape(-1, 4), _looked_up(fixed, nodes), stored.shares)
    dealt = {"id": nodes, "split": split}

    def first_of(*choices: Ints) -> Ints:
        return np.select([choice != UNDEALT for choice in choices], choices, CROSSING)

    at_random = np.searchsorted(np.cumsum(stored.shares[:2]), pair_ids(stories, stories) / 2.0**64)
    by_document = first_of(own, _looked_up(fixed, stories), _looked_up(dealt, stories), at_random)
    homes = sentences["document"][np.searchsorted(sentences["id"], families)]
    at_home = by_document[np.searchsorted(documents["id"], homes)]
    by_sentence = first_of(_looked_up(fixed, families), _looked_up(dealt, families), at_home)

    # Only a URL that names one document stands for its later versions.
    keys, rows, counts = np.unique(documents["key"], return_index=True, return_counts=True)
    by_key = rows_of({"id": keys, "split": by_document[rows]}, (keys != 0) & (counts == 1))
    new = [
        {"id": documents["id"], "split": by_document},
        {"id": sentences["id"], "split": by_sentence},
    ]
    given = stacked([stored.given, *new, by_key])
    return replace(stored, given=rows_of(given, np.unique(given["id"], return_index=True)[1]))


def deal(links: Ints, fixed: Ints, shares: Floats) -> Ints:
    """A split for each node, where `fixed` has none. Each link, best first, wants to be in one."""
    count, split = len(fixed), fixed.tolist()  # from here on, at each cluster's root
    clusters = DisjointSet(range(count))
    sizes = [0] * count  # in links
    largest = max(1, float(shares.max()) * len(links) * 0.9)
    for link in links.tolist():
        roots = {clusters[node] for node in link}
        size = 1 + sum(sizes[root] for root in roots)
        taken = {split[root] for root in roots} - {UNDEALT}
        if len(taken) <= 1 and CROSSING not in taken and (taken or size <= largest):
            for root in roots:
                sizes[root] = 0
                clusters.merge(link[0], root)
            sizes[clusters[link[0]]], split[clusters[link[0]]] = size, max(taken, default=UNDEALT)
    room = shares * sum(sizes)
    for root in sorted(np.flatnonzero(sizes).tolist(), key=lambda r: (split[r] < 0, -sizes[r])):
        split[root] = int(room.argmax()) if split[root] == UNDEALT else split[root]
        room[split[root]] -= sizes[root]
    result = np.array([split[clusters[node]] for node in range(count)], dtype=np.int8)
    return np.where(result == UNDEALT, shares.argmax(), result)
