"""A task on a worker. Its files are named by what went into them, which is what resumes a run."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from xxhash import xxh3_128_hexdigest

from parejas.arrays import Floats, Ints
from parejas.similarity.encoder import Encoder, load_encoder
from parejas.similarity.scorer import Scorer
from parejas.store.atomic import write_text
from parejas.store.shards import Shards

Receipt = dict[str, Any]  # small, and JSON; "files" has the name of each table written
TaskFunction = Callable[..., Receipt]


@dataclass(frozen=True)
class Workplace:
    """What every task needs, and no result may depend on."""

    shards: Shards
    scorer: Scorer
    workers: int
    threads: int


class Task:
    def __init__(self, place: Workplace, stem: str) -> None:
        self.place = place
        self.shards = place.shards
        self.files: dict[str, str] = {}
        self._stem = stem

    def name(self, table: str, suffix: str) -> str:
        self.files[table] = f"{self._stem}.{table}.{suffix}"
        return self.files[table]

    def write(self, table: str, schema: pa.Schema, columns: Mapping[str, Any]) -> None:
        self.shards.write(self.name(table, "arrow"), schema, columns)

    def encoder(self) -> Encoder:
        """A task that calls this or `score` must take `Tasks.model` as an argument."""
        return load_encoder(self.place.scorer.encoders[0], self.place.threads)

    def score(self, sentences: Sequence[str], pairs: Ints) -> tuple[Floats, Floats]:
        return self.place.scorer.score(
            sentences, pairs, self.place.threads, str(self.shards.folder)
        )


def stem_of(function: TaskFunction, version: str, arguments: Mapping[str, Any]) -> str:
    key = json.dumps([version, arguments], sort_keys=True).encode()
    return f"shards/{function.__name__}/{xxh3_128_hexdigest(key)}"


def saved_receipt(shards: Shards, stem: str) -> Receipt | None:
    """The receipt of a task that has run before, if its files are all there."""
    try:
        receipt: Receipt = json.loads((shards.folder / f"{stem}.json").read_bytes())
    except FileNotFoundError, ValueError:
        return None
    return receipt if all((shards.folder / f).exists() for f in receipt["files"].values()) else None


def perform(
    function: TaskFunction, place: Workplace, stem: str, arguments: Mapping[str, Any]
) -> Receipt:
    task = Task(place, stem)
    text = json.dumps(function(task, **arguments) | {"files": task.files})
    write_text(place.shards.folder / f"{stem}.json", text)
    receipt: Receipt = json.loads(text)  # The same types as a resumed run gets.
    return receipt


def files(receipts: list[Receipt], table: str) -> list[str]:
    return [receipt["files"][table] for receipt in receipts]


def total(receipts: list[Receipt], count: str) -> int:
    return sum(receipt[count] for receipt in receipts)


def tallied(receipts: list[Receipt], counts: str) -> Counter[str]:
    return sum((Counter(receipt[counts]) for receipt in receipts), Counter[str]())
