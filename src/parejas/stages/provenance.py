"""Turns scored pairs of ids into rows for users: the sentences, and where they were found."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from parejas.arrays import Columns, Ints, groups_of, rows_of, stacked
from parejas.ids import as_hex, pair_ids
from parejas.mining.kinds import KINDS
from parejas.mining.restrictions import AGAINST, Restrictions
from parejas.stages.deduplicate import Sentences
from parejas.stages.job import Job
from parejas.stages.read import Documents
from parejas.stages.task import Receipt
from parejas.store import tables
from parejas.store.shards import Shards

SHOWN = ["record", "source", "url", "date", "title", "page_id", "revision"]


@dataclass(frozen=True)
class Provenance:
    documents: list[str]
    catalogue: str
    sentences: list[str]
    occurrences: list[str]
    restrictions: Receipt

    @classmethod
    def of(cls, job: Job, documents: Documents, sentences: Sentences) -> Provenance:
        return cls(
            documents.files,
            documents.catalogue,
            sentences.buckets,
            sentences.occurrences,
            job.restrictions,
        )

    def places(self, shards: Shards, pairs: Columns) -> tuple[Columns, Ints]:
        """The occurrences of the pairs' sentences, and the two that each pair shows, or -1."""
        wanted = np.union1d(pairs["first"], pairs["second"])
        buckets = map(shards.columns, self.occurrences)
        places = stacked([rows_of(bucket, np.isin(bucket["id"], wanted)) for bucket in buckets])
        rules = Restrictions(**self.restrictions)
        return places, rules.earliest(places, pairs["first"], pairs["second"])

    def pairs(self, shards: Shards, scored: Columns) -> pa.Table:
        """A `PAIRS` table, best first, without the pairs that the restrictions refuse."""
        scored = scored | {"id": pair_ids(scored["first"], scored["second"])}
        scored = rows_of(scored, np.lexsort((scored["id"], -scored["score"])))
        places, rows = self.places(shards, scored)
        scored, rows = rows_of(scored, rows[:, 0] >= 0), rows[rows[:, 0] >= 0]
        if not len(rows):
            return tables.PAIRS.empty_table()
        # Across two corpora, the first sentence is always from the first.
        rows = np.where(places["sides"][rows[:, :1]] == AGAINST, rows[:, ::-1], rows)

        columns = {
            "pair_id": as_hex(scored["id"]),
            "score": scored["score"],
            "kind": np.take(KINDS, scored["kind"]),
            "confidence": pa.array(scored["confidence"], from_pandas=True),  # NaN becomes null.
        }
        for side in (1, 2):
            place = rows_of(places, rows[:, side - 1])
            documents = self._documents(shards, place["document"])
            columns |= {f"{name}{side}": documents[name] for name in SHOWN} | {
                f"sentence{side}": shards.look_up(self.sentences, place["id"], ["text"])["text"],
                f"sentence{side}_id": as_hex(place["id"]),
                f"document{side}_id": as_hex(place["document"]),
            }
        return pa.table(columns, tables.PAIRS)

    def _documents(self, shards: Shards, ids: Ints) -> pa.Table:
        where = shards.look_up([self.catalogue], ids, ["file", "row"])
        groups = groups_of(where["file"])
        parts = [
            shards.table(self.documents[where["file"][group[0]]])
            .select(SHOWN)
            .take(where["row"][group])
            for group in groups
        ]
        return pa.Table.from_batches(parts).take(np.argsort(np.concatenate(groups)))
