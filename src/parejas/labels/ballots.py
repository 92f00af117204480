"""Sorts out the votes that count from controls, duplicates, and rejected or careless work."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from parejas.arrays import Columns, Flags, Ints, rows_of, stacked
from parejas.errors import InputError
from parejas.evaluation.cells import Cells, coded, mapped
from parejas.evaluation.problems import Problems
from parejas.labels.joining import join
from parejas.labels.key import Key
from parejas.labels.schemes import SCHEMES, Scheme, scheme_of
from parejas.labels.settings import Settings
from parejas.labels.votes import Casts, read_votes

MAX_LABELS = 1000
_NAME = re.compile(r"[^\W_]+")
REJECTED = "the assignment was rejected"

Votes = Columns  # `item`, `annotator` and `label`, as positions in the lists of `Ballots`


@dataclass
class Annotator:
    """The name is ours. `first_vote` lets the owner of the files find out who it is."""

    name: str
    first_vote: str
    votes: int
    controls: int
    controls_right: int
    failed: bool


class Ballots:
    """`kept` has the votes that count, and `all` also those that were rejected or failed.

    Neither has the votes on controls.
    """

    def __init__(
        self, files: list[Path], keys: Sequence[Key], settings: Settings, say: Callable[[str], None]
    ) -> None:
        self.left_out: Counter[str] = Counter()
        self._problems, self._repeats = Problems(settings.skip_bad), Problems(skip=True)
        self._files = [read_votes(f, settings, self._problems, self.left_out, say) for f in files]
        casts = self._casts = _in_order(self._files)
        self.scheme = _scheme(casts["label"], keys, settings)
        self.items, self.labels, item, label, faults = join(casts, keys, self.scheme, self._where)

        sound = np.delete(np.arange(len(item)), list(faults))
        workers, annotator = coded(casts["worker"][sound])
        votes = {"item": item[sound], "annotator": annotator, "label": label[sound]}
        earliest = sound[_earliest(votes["item"] * len(workers) + annotator)]
        first, rejected = earliest == sound, casts["rejected"][sound]
        control = np.array([own.control for own in self.items], dtype=bool)[votes["item"]]
        again = ~(first | rejected | control)
        self._refuse(faults, dict(np.column_stack([sound, earliest])[again].tolist()), item, say)
        self.left_out[REJECTED] += int((rejected & ~control).sum())

        hidden = _hiding(workers)
        self.skipped_rows = list(map(hidden, self._problems.places + self._repeats.places))
        starts = [hidden(self._where(v)) for v in sound[np.unique(annotator, return_index=True)[1]]]
        self.all = rows_of(votes, first & ~control)
        accepted, tests = (rows_of(votes, first & ~rejected & own) for own in (~control, control))
        self.annotators = self._tested(starts, accepted, tests, settings.control_accuracy)
        self.kept = self._screened(accepted)

    def _where(self, vote: int) -> str:
        return self._files[int(self._casts["file"][vote])].where(self._casts["row"][vote])

    def _refuse(
        self,
        faults: dict[int, str],
        earlier: dict[int, int],
        item: Ints,
        say: Callable[[str], None],
    ) -> None:
        """`earlier` has the vote that each duplicate repeats."""
        files = self._casts["file"]
        for vote in sorted(faults | earlier):
            if self._casts["rejected"][vote]:  # Its fault may be why it was.
                self.left_out[REJECTED] += 1
            elif vote in faults:
                self._problems.add(self._where(vote), faults[vote])
            else:
                # No platform keeps a person who has done a batch from its top-up.
                (self._problems if files[earlier[vote]] == files[vote] else self._repeats).add(
                    self._where(vote),
                    f"a duplicate vote on the item {self.items[item[vote]].id[:40]}, by the "
                    f"annotator of {self._where(earlier[vote])}",
                )
        self._problems.settle(say)
        self._repeats.settle(say)
        self.left_out["a bad row or a duplicate vote"] += len(self._problems)
        self.left_out["the annotator voted on the item in an earlier file"] += len(self._repeats)

    def _tested(
        self, starts: list[str], accepted: Votes, tests: Votes, accuracy: float
    ) -> list[Annotator]:
        def is_right(vote: tuple[int, int]) -> bool:
            gold = self.items[vote[0]].gold
            return gold is not None and self.scheme.agrees(self.labels[vote[1]], gold)

        right: Flags = mapped(is_right, zip(tests["item"], tests["label"], strict=True), bool)
        each = accepted["annotator"], tests["annotator"], tests["annotator"][right]
        counts = (np.bincount(own, minlength=len(starts)).tolist() for own in each)
        return [
            Annotator(_name(n), start, votes, asked, met, bool(asked) and met / asked < accuracy)
            for n, (start, votes, asked, met) in enumerate(zip(starts, *counts, strict=True))
        ]

    def _screened(self, accepted: Votes) -> Votes:
        failed = np.array([who.failed for who in self.annotators], bool)[accepted["annotator"]]
        self.left_out["the annotator failed the controls"] += int(failed.sum())
        self.left_out = +self.left_out
        if failed.all():
            reasons = (f"{count:,} because {reason}" for reason, count in self.left_out.items())
            raise InputError(f"No vote counts. Left out: {'; '.join(reasons) or 'only controls'}.")
        return rows_of(accepted, ~failed)


def _in_order(files: list[Casts]) -> Columns:
    """Rejected work comes last, so that it never displaces the same person's second try."""
    casts = stacked([own.votes for own in files])
    casts["file"] = np.repeat(range(len(files)), [len(own.votes["row"]) for own in files])
    if not casts["rejected"].any():
        return casts
    # A later download may reject what an earlier one has as submitted.
    refused = set(casts["assignment"][casts["rejected"]]) - {""}
    casts["rejected"] |= mapped(refused.__contains__, casts["assignment"], bool)
    return rows_of(casts, np.argsort(casts["rejected"], kind="stable"))


def _earliest(keys: Ints) -> Ints:
    """For each key, the first position that has it."""
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return firsts[places]


def _name(annotator: int) -> str:
    return f"annotator-{annotator + 1}"


def _hiding(workers: list[str]) -> Callable[[str], str]:
    """Takes workers' ids out of a place, since a file may be named after one."""
    names = {worker.lower(): _name(number) for number, worker in enumerate(workers) if worker[2:]}

    def hidden(where: str) -> str:
        file, comma, line = where.rpartition(", ")
        return _NAME.sub(lambda part: names.get(part[0].lower(), part[0]), file) + comma + line

    return hidden


def _scheme(cells: Cells, keys: Sequence[Key], settings: Settings) -> Scheme:
    tasks = {key.task for key in keys} | {settings.task} - {None}
    if len(tasks) > 1:
        raise InputError("The batches and --task name different tasks. Aggregate one at a time.")
    labels = Counter(cells)
    if len(labels) > MAX_LABELS:
        raise InputError(
            f"There are {len(labels):,} different labels, and the limit is {MAX_LABELS:,}. "
            "Check that --label-column names the votes."
        )
    return SCHEMES[str(tasks.pop())] if tasks else scheme_of(labels)
