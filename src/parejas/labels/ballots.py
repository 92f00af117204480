"""Sorts out the votes that count from controls, duplicates, and rejected or careless work."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from parejas.errors import InputError
from parejas.evaluation.problems import Problems
from parejas.labels.joining import BadVote, Catalogue
from parejas.labels.key import Key
from parejas.labels.schemes import SCHEMES, Label, Scheme, scheme_of
from parejas.labels.settings import Settings
from parejas.labels.votes import Cast, read_votes

MAX_LABELS = 1000
_NAME = re.compile(r"[^\W_]+")
REJECTED = "the assignment was rejected"


class Vote(NamedTuple):
    annotator: str
    label: Label


@dataclass
class Annotator:
    """The name is ours. `first_vote` lets the owner of the files find out who it is."""

    name: str
    first_vote: str
    votes: int = 0
    controls: int = 0
    controls_right: int = 0
    failed: bool = False


Votes = dict[str, list[Vote]]  # by item, without controls


class Ballots:
    """`kept` has the votes that count, and `all` also those that were rejected or failed."""

    def __init__(
        self, files: list[Path], keys: Sequence[Key], settings: Settings, say: Callable[[str], None]
    ) -> None:
        self.left_out: Counter[str] = Counter()
        self.problems, self._repeats = Problems(settings.skip_bad), Problems(skip=True)
        reading = (read_votes(file, settings, self.problems, self.left_out, say) for file in files)
        casts = list(map(list, reading))
        self.scheme = _scheme(casts, keys, settings)
        self._catalogue = Catalogue(keys, self.scheme)
        self.items = self._catalogue.items
        self.annotators: dict[str, Annotator] = {}
        self.all: Votes = defaultdict(list)
        self._accepted: Votes = defaultdict(list)
        self._seen: dict[tuple[str, str], tuple[int, str]] = {}
        # A later download may reject what an earlier one has as submitted.
        refused = {cast.assignment for own in casts for cast in own if cast.rejected} - {""}
        # Rejected work comes last, so that it never displaces the same person's second try.
        for rejected in (False, True):
            for file, own in enumerate(casts):
                for cast in own:
                    if (cast.rejected or cast.assignment in refused) == rejected:
                        self._count(cast._replace(rejected=True) if rejected else cast, file)
        self.problems.settle(say)
        self._repeats.settle(say)
        self.left_out["a bad row or a duplicate vote"] += len(self.problems)
        self.left_out["the annotator voted on the item in an earlier file"] += len(self._repeats)
        self._hide_workers()
        self.kept = self._screened(settings.control_accuracy)

    def _count(self, cast: Cast, file: int) -> None:
        try:
            item, label = self._catalogue.joined(cast)
        except BadVote as bad:
            if cast.rejected:  # That may be why it was.
                self.left_out[REJECTED] += 1
            else:
                self.problems.add(cast.where, str(bad))
            return
        if not (who := self.annotators.get(cast.worker)):
            name = f"annotator-{len(self.annotators) + 1}"
            who = self.annotators[cast.worker] = Annotator(name, cast.where)
        earlier = self._seen.setdefault((item.id, who.name), this := (file, cast.where))
        first, vote = earlier is this, Vote(who.name, label)
        if item.control:
            if first and not cast.rejected and item.gold is not None:
                who.controls += 1
                who.controls_right += self.scheme.agrees(label, item.gold)
            return
        if first:
            self.all[item.id].append(vote)
        if cast.rejected:
            self.left_out[REJECTED] += 1
        elif first:
            who.votes += 1
            self._accepted[item.id].append(vote)
        else:
            # No platform keeps a person who has done a batch from its top-up.
            (self.problems if earlier[0] == file else self._repeats).add(
                cast.where,
                f"a duplicate vote on the item {item.id[:40]}, by the annotator of {earlier[1]}",
            )

    def _hide_workers(self) -> None:
        """A file may be named after its worker, and a shifted row has one's id for its label."""
        names = {worker.lower(): who.name for worker, who in self.annotators.items() if worker[2:]}

        def hidden(where: str) -> str:
            file, comma, line = where.rpartition(", ")
            return _NAME.sub(lambda part: names.get(part[0].lower(), part[0]), file) + comma + line

        self.skipped_rows = list(map(hidden, self.problems.places + self._repeats.places))
        for who in self.annotators.values():
            who.first_vote = hidden(who.first_vote)

    def _screened(self, accuracy: float) -> Votes:
        for who in self.annotators.values():
            who.failed = bool(who.controls) and who.controls_right / who.controls < accuracy
            self.left_out["the annotator failed the controls"] += who.failed * who.votes
        self.left_out = +self.left_out
        failed = {who.name for who in self.annotators.values() if who.failed}
        kept = {
            item: own
            for item in self.items
            if (own := [vote for vote in self._accepted[item] if vote.annotator not in failed])
        }
        if not kept:
            reasons = (f"{count:,} because {reason}" for reason, count in self.left_out.items())
            raise InputError(f"No vote counts. Left out: {'; '.join(reasons) or 'only controls'}.")
        return kept


def _scheme(casts: list[list[Cast]], keys: Sequence[Key], settings: Settings) -> Scheme:
    tasks = {key.task for key in keys} | {settings.task} - {None}
    if len(tasks) > 1:
        raise InputError("The batches and --task name different tasks. Aggregate one at a time.")
    labels = Counter(cast.label for own in casts for cast in own)
    if len(labels) > MAX_LABELS:
        raise InputError(
            f"There are {len(labels):,} different labels, and the limit is {MAX_LABELS:,}. "
            "Check that --label-column names the votes."
        )
    return SCHEMES[str(tasks.pop())] if tasks else scheme_of(labels)
