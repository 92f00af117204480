"""Turns scored pairs of ids into rows for users: the sentences, and where they were found."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from parejas.arrays import Columns, Ints, rows_of, stacked
from parejas.ids import as_hex
from parejas.mining.kinds import KINDS
from parejas.mining.restrictions import AGAINST, Restrictions
from parejas.stages.deduplicate import Sentences, placed, telling
from parejas.stages.job import Job
from parejas.stages.read import Documents
from parejas.stages.sketch import Sketched
from parejas.stages.split import Split
from parejas.stages.task import Receipt
from parejas.store import tables
from parejas.store.shards import Shards

SHOWN = ["record", "source", "url", "date", "title", "page_id", "revision"]


@dataclass(frozen=True)
class Provenance:
    documents: list[list[str]]
    catalogue: str
    stories: str
    sentences: list[list[str]]
    occurrences: list[str]
    restrictions: Receipt

    @classmethod
    def of(
        cls, job: Job, documents: Documents, split: Split, sentences: Sentences, sketched: Sketched
    ) -> Provenance:
        return cls(
            [segment.files for segment in split.documents],
            documents.catalogue,
            sentences.stories,
            sketched.segments,
            sentences.occurrences.files,
            job.restrictions,
        )

    def occurrences_of(self, shards: Shards, wanted: Ints | None = None) -> Iterator[Columns]:
        """Those that count, of some sentences or of all: by sentence, and then earliest first."""
        for bucket in map(shards.columns, self.occurrences):
            own = bucket if wanted is None else rows_of(bucket, np.isin(bucket["id"], wanted))
            counted = placed(shards, own, self.catalogue, self.restrictions)
            yield telling(shards, counted, self.stories)

    def places(self, shards: Shards, pairs: Columns) -> tuple[Columns, Ints]:
        """The occurrences of the pairs' sentences, and the two that each pair shows, or -1."""
        wanted = np.union1d(pairs["first"], pairs["second"])
        places = stacked(list(self.occurrences_of(shards, wanted)))
        rules = Restrictions(**self.restrictions)
        return places, rules.earliest(places, pairs["first"], pairs["second"])

    def pairs(self, shards: Shards, hits: Columns) -> pa.Table:
        """A `PAIRS` table, best first, without the pairs that the restrictions refuse."""
        hits = rows_of(hits, np.lexsort((hits["id"], -hits["score"])))
        places, rows = self.places(shards, hits)
        hits, rows = rows_of(hits, rows[:, 0] >= 0), rows[rows[:, 0] >= 0]
        if not len(rows):
            return tables.PAIRS.empty_table()
        # Across two corpora, the first sentence is always from the first.
        rows = np.where(places["sides"][rows[:, :1]] == AGAINST, rows[:, ::-1], rows)

        columns = {
            "pair_id": as_hex(hits["id"]),
            "score": hits["score"],
            "kind": np.take(KINDS, hits["now"]),
            "confidence": pa.array(hits["confidence"], from_pandas=True),  # NaN becomes null.
        }
        for side in (1, 2):
            place = rows_of(places, rows[:, side - 1])
            documents = shards.rows(self.documents, place["document"], SHOWN)
            columns |= {f"{name}{side}": documents[name] for name in SHOWN} | {
                f"sentence{side}": shards.look_up(self.sentences, place["id"], ["text"])["text"],
                f"sentence{side}_id": as_hex(place["id"]),
                f"document{side}_id": as_hex(place["document"]),
            }
        return pa.table(columns, tables.PAIRS)
