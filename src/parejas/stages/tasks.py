"""Maps a task over shards. A receipt is kept under a hash of what went in, which resumes a run."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from parejas.errors import ParejasError
from parejas.progress import Progress
from parejas.stages.isolation import Isolated
from parejas.stages.task import Call, Receipt, TaskFunction, Workplace
from parejas.version import build

Work = Callable[[int], Receipt]  # It is told how many threads it may use.
# Runs work somewhere, and yields each one's position and result as it ends. A failure is raised,
# but work that keeps killing its worker gives None.
Runner = Callable[[str, Sequence[Work]], Iterator[tuple[int, Receipt | None]]]
ROUNDS = 4


def run_here(name: str, work: Sequence[Work]) -> Iterator[tuple[int, Receipt | None]]:
    return enumerate(call(1) for call in work)


class Tasks:
    """Runs tasks on a cluster, with one scorer."""

    def __init__(self, place: Workplace, runner: Runner, progress: Progress) -> None:
        self.place = place
        self.shards = place.shards
        self.runner = runner
        self.progress = progress
        self.model = place.scorer.digest  # an argument for tasks
        self.stored = self.shards.storage.listing().keys()  # as the run began

    def map(
        self, function: TaskFunction, each: Iterable[Mapping[str, Any]], **shared: Any
    ) -> list[Receipt]:
        """Run a task for each set of arguments, unless the run already holds its result."""
        name, common = function.__name__, _hashed([build(), shared])
        each = list(each)
        keys = [f"work/{name}/{_hashed([common, own])}" for own in each]
        receipts = list(map(self._saved, keys))
        self.progress.expect(receipts.count(None))
        for number in range(ROUNDS):
            due = [i for i, receipt in enumerate(receipts) if receipt is None]
            calls = [Call(function, self.place, {**shared, **each[i]}) for i in due]
            work: Sequence[Work] = list(map(Isolated, calls)) if number else calls
            for position, receipt in self.runner(name, work):
                if receipt is not None:
                    receipts[due[position]] = receipt
                    text = json.dumps(receipt).encode()
                    self.shards.storage.write(keys[due[position]], _seal(text) + text)
                    self.progress.advance()
            if None not in receipts:
                return [receipt for receipt in receipts if receipt is not None]
        raise ParejasError(
            f"Workers keep dying during a {name} task. If their machines are short of memory, "
            "run again with fewer workers: finished work is kept."
        )

    def once(self, function: TaskFunction, **arguments: Any) -> Receipt:
        return self.map(function, [arguments])[0]

    def _saved(self, key: str) -> Receipt | None:
        """The receipt of a task that has run before, if its files are all there."""
        saved = key in self.stored and self.shards.storage.read(key)
        if not saved or saved[:16] != _seal(saved[16:]):
            return None
        receipt: Receipt = json.loads(saved[16:])
        return receipt if all(file in self.stored for file in receipt["files"].values()) else None


def _hashed(value: object) -> str:
    return xxh3_128_hexdigest(json.dumps(value, sort_keys=True).encode())


def _seal(text: bytes) -> bytes:
    return xxh3_64_hexdigest(text).encode()
