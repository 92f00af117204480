"""The tables of a finished run, as an export reads them."""

from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from parejas.arrays import Columns, Ints, rows_of, run_starts, stacked
from parejas.errors import InputError
from parejas.stages.select import family_of
from parejas.store import tables
from parejas.store.run import RunFolder
from parejas.store.shards import Shards


def ids_in(pairs: pa.Table, column: str) -> Ints:
    return np.frombuffer(bytes.fromhex("".join(pairs[column].to_pylist())), ">u8").astype(np.uint64)


class FinishedRun:
    def __init__(self, path: Path) -> None:
        self.folder = RunFolder(path, writing=False)
        increments = self.folder.manifest().increments
        if not increments:
            raise InputError(f"{path} is not finished. Run its parejas mine command again.")
        self.increment = increments[-1]
        self.files, self.settings = self.increment.files, self.increment.settings
        self.shards = Shards(self.folder.state)

    @cached_property
    def pairs(self) -> pa.Table:
        parts = [pq.read_table(self.shards.folder / file) for file in self.files["pairs"]]
        return pa.concat_tables(parts).sort_by([("score", "descending"), ("pair_id", "ascending")])

    @cached_property
    def stories(self) -> Columns:
        return self.shards.joined(self.files["stories"], tables.STORIES)

    @cached_property
    def sources(self) -> dict[int, str]:
        """Each source's name, by its id."""
        names: dict[int, str] = {}
        for documents in map(self.shards.table, self.files["documents"]):
            ids, rows = np.unique(documents["source_id"].to_numpy(), return_index=True)
            names |= zip(ids.tolist(), documents["source"].take(rows).to_pylist(), strict=True)
        return names

    @cached_property
    def sentences(self) -> Columns:
        """Each sentence's id, and its earliest document and source, by id."""
        wanted = ["id", "document", "source_id"]
        buckets = (self.shards.columns(file, wanted) for file in self.files["occurrences"])
        return stacked([rows_of(bucket, run_starts(bucket["id"])) for bucket in buckets])

    def family_of(self, sentences: Ints) -> Ints:
        return family_of(self.shards, self.files["families"][0], sentences)

    def story_of(self, documents: Ints) -> Ints:
        return self.stories["story"][np.searchsorted(self.stories["id"], documents)]

    def texts(self, sentences: Ints) -> list[str]:
        return list(self.shards.look_up(self.files["sentences"], sentences, ["text"])["text"])
