"""What a run has committed. Shard files that it does not name are work in progress, or dead."""

from collections import Counter
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

FORMAT = 2
# No stage can make these again, so a run keeps a spare copy of each.
IRREPLACEABLE = ("inputs", "documents", "catalogue", "history")


class Input(BaseModel):
    path: str
    digest: str
    against: bool


class Segment(BaseModel):
    files: list[str]
    rows: int = 0  # not counted for a table that is always one file


class Increment(BaseModel):
    number: int
    finished: datetime
    version: str
    exports: list[str]  # the hash of each model's export
    notes: list[str]  # on any rebuild, refresh, repair or forgetting
    documents_added: int
    documents_removed: int
    sentences_added: int
    pairs_added: int
    pairs_withdrawn: int


class Frozen(BaseModel):
    """How things stood when the centroids and the gate were last chosen."""

    sentences: int
    cells: int
    crowding: float
    levels: int  # of promise, that pass the gate
    estimate: float | None  # of its recall; None without a gate
    ranking: int = 1  # the `RANKING` that the levels are of


class Manifest(BaseModel):
    program: Literal["parejas"] = "parejas"
    format: int = FORMAT
    increments: list[Increment] = []
    settings: dict[str, Any] = {}
    recipe: dict[str, Any] = {}  # all that shapes the pairs
    gold: str = ""  # a hash of what the report's evaluation is on
    scorers: list[dict[str, Any]] = []
    forgotten: dict[str, list[int]] = {}  # ids, keys and sources, by the hash of the user's words
    frozen: Frozen | None = None
    tables: dict[str, list[Segment]] = {}  # newest first
    totals: dict[str, Counter[str]] = {}  # the counts of the report that increments add to
    seconds: dict[str, float] = {}  # that the stored work of each stage took
    report: dict[str, Any] = {}

    def segments(self, table: str) -> list[list[str]]:
        return [segment.files for segment in self.tables.get(table, [])]

    def only(self, table: str) -> Segment:
        """Of a table that each increment writes whole."""
        return self.tables.get(table, [Segment(files=[], rows=0)])[0]

    def files(self, *tables: str) -> list[str]:
        """Of these tables, or of all."""
        return [f for name in tables or self.tables for own in self.segments(name) for f in own]
