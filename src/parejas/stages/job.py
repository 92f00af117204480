"""One increment of a run, as its stages see it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from parejas.evaluation.labelled import Labelled
from parejas.mining.restrictions import Restrictions
from parejas.settings import Settings
from parejas.similarity.scorer import Scorer
from parejas.stages.inputs import Inputs
from parejas.stages.tasks import Tasks
from parejas.store.manifest import Manifest
from parejas.store.tables import Table


@dataclass
class Order:
    """What the increment is to do."""

    before: Manifest  # without any table that is damaged, or is to be made again
    settings: Settings
    inputs: Inputs
    across: bool = False  # two corpora
    gold: list[Labelled] = field(default_factory=list)  # if it is to be evaluated on
    redo: set[str] = field(default_factory=set)  # stages, in the terms of `stages.recipe`
    rebuilding: bool = False  # Pairs that only earlier searches found then go.
    remote: bool = False  # The workers may be on other machines.
    purge: bool = False  # Dead rows must not stay on the disk.
    notes: list[str] = field(default_factory=list)


def restrictions_of(settings: Settings, across: bool) -> dict[str, Any]:
    return asdict(
        Restrictions(
            different_documents=not settings.same_document,
            different_outlets=settings.different_outlets,
            window_days=settings.window_days,
            across_corpora=across,
        )
    )


class Job(Tasks):
    def __init__(self, tasks: Tasks, order: Order, final: Scorer) -> None:
        super().__init__(tasks.place, tasks.runner, tasks.progress)
        self.order, self.before, self.settings = order, order.before, order.settings
        self.number = len(self.before.increments)
        self.notes = list(order.notes)
        # With the scorer whose scores are written.
        self.final = Tasks(replace(self.place, scorer=final), self.runner, self.progress)
        self.restrictions = restrictions_of(self.settings, order.across)

    def earlier(self, table: Table) -> list[str]:
        """Its files, as the last increment left them."""
        return self.before.files(table.name)

    def added_to(self, name: str, counts: Mapping[str, int], afresh: bool = False) -> Counter[str]:
        """One of the run's totals, with this increment's counts."""
        return (Counter() if afresh else self.before.totals.get(name, Counter())) + Counter(counts)
