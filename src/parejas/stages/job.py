"""One mining run, as its stages see it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache, partial
from typing import Any

from xxhash import xxh3_64

from parejas.evaluation.labelled import Labelled
from parejas.mining.restrictions import Restrictions
from parejas.progress import Progress
from parejas.settings import Settings
from parejas.similarity.scorer import Scorer
from parejas.similarity.words import WEIGHTS
from parejas.stages.inputs import Checked
from parejas.stages.task import Receipt, TaskFunction, Workplace, perform, saved_receipt, stem_of
from parejas.version import __version__

# Runs calls somewhere, and yields each one's position and result as it ends. A failure is raised.
Runner = Callable[[str, Sequence[Callable[[], Receipt]]], Iterator[tuple[int, Receipt]]]


@cache
def weights_digest() -> str:
    digest = xxh3_64()
    for file in sorted(WEIGHTS.iterdir()):
        digest.update(file.read_bytes())
    return digest.hexdigest()


class Tasks:
    """Runs tasks on a cluster, with one scorer."""

    def __init__(self, place: Workplace, runner: Runner, progress: Progress) -> None:
        self.place = place
        self.runner = runner
        self.progress = progress
        self.model = f"{place.scorer.digest}-{weights_digest()}"  # an argument for tasks

    def map(
        self, function: TaskFunction, each: Iterable[Mapping[str, Any]], **shared: Any
    ) -> list[Receipt]:
        """Run a task for each set of arguments, unless the run already holds its result."""
        calls = [{**shared, **own} for own in each]
        stems = [stem_of(function, __version__, arguments) for arguments in calls]
        receipts = [saved_receipt(self.place.shards, stem) or {} for stem in stems]
        due = [i for i, receipt in enumerate(receipts) if not receipt]
        self.progress.expect(len(due))
        work = [partial(perform, function, self.place, stems[i], calls[i]) for i in due]
        for position, receipt in self.runner(function.__name__, work):
            receipts[due[position]] = receipt
            self.progress.advance()
        return receipts

    def once(self, function: TaskFunction, **arguments: Any) -> Receipt:
        return self.map(function, [arguments])[0]


class Job(Tasks):
    def __init__(
        self,
        tasks: Tasks,
        corpora: list[Checked],
        settings: Settings,
        final: Scorer,
        gold: list[Labelled],
    ) -> None:
        super().__init__(tasks.place, tasks.runner, tasks.progress)
        self.corpora = corpora
        self.settings = settings
        self.gold = gold
        # With the scorer whose scores are written.
        self.final = Tasks(replace(self.place, scorer=final), self.runner, self.progress)
        self.restrictions = asdict(
            Restrictions(
                different_documents=not settings.same_document,
                different_outlets=settings.different_outlets,
                window_days=settings.window_days,
                across_corpora=any(corpus.against for corpus in corpora),
            )
        )
