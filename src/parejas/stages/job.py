"""One mining run, as its stages see it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cache, partial
from typing import Any

from xxhash import xxh3_64

from parejas.mining.restrictions import Restrictions
from parejas.progress import Progress
from parejas.settings import Settings
from parejas.similarity.words import WEIGHTS
from parejas.stages.task import Receipt, TaskFunction, Workplace, perform, saved_receipt, stem_of
from parejas.store.manifest import Input
from parejas.version import __version__

# Runs calls somewhere, and yields each one's position and result as it ends. A failure is raised.
Runner = Callable[[str, Sequence[Callable[[], Receipt]]], Iterator[tuple[int, Receipt]]]


@cache
def weights_digest() -> str:
    digest = xxh3_64()
    for file in sorted(WEIGHTS.iterdir()):
        digest.update(file.read_bytes())
    return digest.hexdigest()


class Job:
    def __init__(
        self,
        inputs: list[Input],
        settings: Settings,
        place: Workplace,
        runner: Runner,
        progress: Progress,
    ) -> None:
        self.inputs = inputs
        self.settings = settings
        self.place = place
        self.progress = progress
        self._runner = runner
        # Arguments for tasks.
        self.model = f"{place.export.digest}-{weights_digest()}"
        self.restrictions = asdict(
            Restrictions(
                different_documents=not settings.same_document,
                different_outlets=settings.different_outlets,
                window_days=settings.window_days,
                across_corpora=any(corpus.against for corpus in inputs),
            )
        )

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
        for position, receipt in self._runner(function.__name__, work):
            receipts[due[position]] = receipt
            self.progress.advance()
        return receipts

    def once(self, function: TaskFunction, **arguments: Any) -> Receipt:
        return self.map(function, [arguments])[0]
