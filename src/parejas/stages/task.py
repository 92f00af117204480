"""A task on a worker. It writes files, and returns a small receipt that names them."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from parejas.arrays import Floats, Ints
from parejas.cache import cache_folder
from parejas.similarity.encoder import Encoder, load_encoder
from parejas.similarity.scorer import Scorer
from parejas.store.shards import Shards
from parejas.store.tables import Table

Receipt = dict[str, Any]  # small, and JSON; "files" has the name of each table written
TaskFunction = Callable[..., Receipt]


@dataclass(frozen=True)
class Workplace:
    """What every task needs, and no result may depend on."""

    shards: Shards
    scorer: Scorer
    workers: int
    threads: int = 1


class Task:
    def __init__(self, place: Workplace) -> None:
        self.place = place
        self.shards = place.shards
        self.files: dict[str, str] = {}

    def write(self, table: Table, rows: Mapping[str, Any] | pa.Table, label: str = "") -> None:
        self.files[label or table.name] = self.shards.write(table, rows)

    def encoder(self) -> Encoder:
        """A task that calls this or `score` must take `Tasks.model` as an argument."""
        return load_encoder(self.place.scorer.here().encoders[0], self.place.threads)

    def score(self, sentences: Sequence[str], pairs: Ints) -> tuple[Floats, Floats]:
        # Not the system's temporary folder, which is often in memory.
        scratch = str(cache_folder("scratch"))
        return self.place.scorer.here().score(sentences, pairs, self.place.threads, scratch)

    def risking[Item](self, items: Iterable[Item], name: Callable[[Item], str]) -> Iterator[Item]:
        """Yield the items of a loop whose body could kill the worker. See `stages.isolation`."""
        return iter(items)


@dataclass(frozen=True)
class Call:
    function: TaskFunction
    place: Workplace
    arguments: Mapping[str, Any]

    def __call__(self, threads: int) -> Receipt:
        return self.perform(Task(replace(self.place, threads=threads)))

    def perform(self, task: Task) -> Receipt:
        receipt = self.function(task, **self.arguments) | {"files": task.files}
        plain: Receipt = json.loads(json.dumps(receipt))  # The same types as a resumed run gets.
        return plain


def files(receipts: list[Receipt], table: str) -> list[str]:
    return [receipt["files"][table] for receipt in receipts]


def total(receipts: list[Receipt], count: str) -> int:
    return sum(receipt[count] for receipt in receipts)


def tallied(receipts: list[Receipt], counts: str) -> Counter[str]:
    return sum((Counter(receipt[counts]) for receipt in receipts), Counter[str]())
