"""Runs a task that has killed its worker in a process of its own, to find the document at fault.

That process notes each document before it works on it. One that it dies on twice is left out.
"""

import pickle
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from parejas import child
from parejas.errors import ParejasError
from parejas.stages.task import Call, Receipt, Task, Workplace

KILLER = "it kills the process that works on it"
MOST_KILLERS = 10  # in one task. More than that is a fault of the machine.


@dataclass(frozen=True)
class Isolated:
    call: Call

    def __call__(self, threads: int) -> Receipt:
        call = replace(self.call, place=replace(self.call.place, threads=threads))
        name, deaths = call.function.__name__, Counter[str]()
        with tempfile.TemporaryDirectory(prefix="parejas-") as folder:
            order, note, outcome = (Path(folder, file) for file in ("order", "note", "outcome"))
            while len(deaths) <= MOST_KILLERS and deaths[""] < 2:
                killers = {suspect for suspect, count in deaths.items() if count >= 2}
                order.write_bytes(pickle.dumps((call, killers)))
                note.write_bytes(b"")
                with child.running(name, __name__, folder) as process:
                    try:
                        process.answer()
                    except ParejasError:
                        deaths[note.read_text("utf-8", "surrogatepass")] += 1
                        continue
                if isinstance(result := pickle.loads(outcome.read_bytes()), Exception):
                    raise result
                return dict(result)
        raise ParejasError(
            f"A {name} task keeps dying, and no one document is the cause. If the machine is "
            "short of memory, run again with fewer workers: finished work is kept."
        )


class _NotingTask(Task):
    def __init__(self, place: Workplace, killers: set[str], note: Path) -> None:
        super().__init__(place)
        self._killers, self._note, self._current = killers, note, ""
        self.skipped: list[str] = []

    def risking[Item](self, items: Iterable[Item], name: Callable[[Item], str]) -> Iterator[Item]:
        outer = self._current
        for item in items:
            if name(item) in self._killers:
                self.skipped.append(name(item))
            else:
                self._working_on(name(item))
                yield item
                self._working_on(outer)

    def _working_on(self, name: str) -> None:
        self._current = name
        self._note.write_text(name, "utf-8", "surrogatepass")


def _work(folder: Path) -> None:
    call, killers = pickle.loads((folder / "order").read_bytes())
    task = _NotingTask(call.place, killers, folder / "note")
    result: Receipt | Exception
    try:
        result = call.perform(task) | {"isolated": task.skipped}
    except Exception as error:
        result = error
    (folder / "outcome").write_bytes(pickle.dumps(result))
    child.answer("")


def killers_in(receipts: Iterable[Receipt]) -> list[str]:
    return [name for receipt in receipts for name in receipt.get("isolated", [])]


if __name__ == "__main__":
    with child.bound_to_parent():
        _work(Path(sys.argv[1]))
