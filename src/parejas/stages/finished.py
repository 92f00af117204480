"""The tables of a run's last increment, as exports and samples read them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from parejas.arrays import Columns, Floats, Ints, rows_of, run_starts, stacked, unit_rows
from parejas.errors import InputError
from parejas.ids import from_hex
from parejas.settings import Settings
from parejas.similarity.scorer import Scorer
from parejas.stages.job import restrictions_of
from parejas.stages.provenance import Provenance
from parejas.stages.recipe import changes, model_changes, recipe_of, scorers_of
from parejas.stages.select import family_of
from parejas.store.manifest import Manifest
from parejas.store.run import RunFolder


def ids_in(pairs: pa.Table, column: str) -> Ints:
    return from_hex(pairs[column].to_pylist())


class FinishedRun:
    def __init__(self, folder: RunFolder, manifest: Manifest, say: Callable[[str], None]) -> None:
        self._say = say
        self.folder, self.manifest, self.shards = folder, manifest, folder.shards
        self.settings = manifest.settings
        self.increment = manifest.increments[-1].number
        self.provenance = Provenance(
            manifest.segments("documents"),
            self.file("catalogue"),
            self.file("stories"),
            manifest.segments("sentences"),
            manifest.files("occurrences"),
            restrictions_of(Settings(**self.settings), manifest.recipe["against"]),
        )

    def file(self, table: str) -> str:
        [name] = self.manifest.files(table)
        return name

    @cached_property
    def pairs(self) -> pa.Table:
        return pq.ParquetFile(self.shards.file(self.file("pairs"))).read()

    @cached_property
    def stories(self) -> Columns:
        """Of the documents that count, by id, with their `key` and `source_id`."""
        stories = self.shards.columns(self.file("stories"))
        wanted = ["key", "source_id"]
        return stories | self.shards.look_up([[self.file("catalogue")]], stories["id"], wanted)

    @cached_property
    def sources(self) -> dict[int, str]:
        """Each source's name, by its id."""
        ids, rows = np.unique(self.stories["source_id"], return_index=True)
        names = self.shards.rows(self.provenance.documents, self.stories["id"][rows], ["source"])
        return dict(zip(ids.tolist(), names["source"].to_pylist(), strict=True))

    @cached_property
    def sentences(self) -> Columns:
        """Each sentence's id, and its earliest document and source, by id."""
        wanted = ("id", "document", "source_id")
        buckets = self.provenance.occurrences_of(self.shards)
        return stacked([{n: own[n][run_starts(own["id"])] for n in wanted} for own in buckets])

    @cached_property
    def scorer(self) -> Scorer:
        """The one that gave the pairs their scores."""
        settings, manifest = Settings(**self.settings), self.manifest
        scorers = scorers_of(settings, self._say)
        found = changes(manifest.recipe, recipe_of(settings, manifest.recipe["against"]))
        found |= model_changes(manifest.scorers, scorers)
        if reasons := [reason for reason, stage in found.items() if stage.endswith("score")]:
            raise InputError(
                f"This would mix the scores of two scorers: {reasons[0]}. Run the "
                "parejas mine command again, with --rebuild."
            )
        return scorers[-1]

    def family_of(self, sentences: Ints) -> Ints:
        return family_of(self.shards, self.file("families"), sentences)

    def story_of(self, documents: Ints) -> Ints:
        return self.stories["story"][np.searchsorted(self.stories["id"], documents)]

    def texts(self, sentences: Ints) -> list[str]:
        return list(self.shards.look_up(self.provenance.sentences, sentences, ["text"])["text"])

    def sketches(self, sentences: Ints) -> Floats:
        files = (self.shards.columns(f, ["id", "vector"]) for f in self.manifest.files("sketches"))
        parts = (rows_of(own, np.isin(own["id"], sentences)) for own in files)
        found = stacked([part for part in parts if len(part["id"])])
        ids, rows = np.unique(found["id"], return_index=True)
        return unit_rows(found["vector"][rows[np.searchsorted(ids, sentences)]])
