"""Joins votes to their items, and sorts out those that count."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from parejas.corpus.cleaning import normalise
from parejas.errors import InputError
from parejas.evaluation.problems import Problems
from parejas.labels.items import Item
from parejas.labels.key import TOKEN, Key
from parejas.labels.schemes import SCHEMES, Label, Scheme, scheme_of
from parejas.labels.settings import Settings
from parejas.labels.votes import Cast, read_votes

MAX_LABELS = 1000
_YES = frozenset(["1", "1.0", "true", "yes", "y", "x", "si", "sí", "verdadero"])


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
    def __init__(
        self, files: list[Path], keys: Sequence[Key], settings: Settings, say: Callable[[str], None]
    ) -> None:
        self.left_out: Counter[str] = Counter()
        self.problems, repeats = Problems(settings.skip_bad), Problems(skip=True)
        casts = [list(read_votes(file, settings, self.problems, self.left_out)) for file in files]
        self.scheme = _scheme(casts, keys, settings)
        self._parsed = cache(self.scheme.parsed)
        self._entries = {entry.token: entry for key in keys for entry in key.entries}
        self.items = {e.item.id: e.item for e in self._entries.values() if not e.item.control}
        self._facts: dict[str, dict[str, str]] = {}
        self._annotators: dict[str, Annotator] = {}
        self.all: Votes = defaultdict(list)  # with rejected work, and that of all annotators
        accepted: Votes = defaultdict(list)
        seen: dict[tuple[str, str], tuple[int, str]] = {}

        # Rejected work comes last, so that it never displaces the same person's second try.
        ordered = sorted(
            ((c, n) for n, own in enumerate(casts) for c in own), key=lambda c: c[0].rejected
        )
        for cast, file in ordered:
            if not (joined := self._joined(cast)):
                continue
            (item, label), annotator = joined, self._annotator(cast)
            earlier = seen.get((item.id, annotator.name))
            seen.setdefault((item.id, annotator.name), (file, cast.where))
            if item.control:
                if not earlier and not cast.rejected and item.gold is not None:
                    annotator.controls += 1
                    annotator.controls_right += self.scheme.agrees(label, item.gold)
            elif cast.rejected:
                self.left_out["the assignment was rejected"] += 1
                if not earlier:
                    self.all[item.id].append(Vote(annotator.name, label))
            elif earlier:
                # No platform keeps a person who has done a batch from its top-up.
                (self.problems if earlier[0] == file else repeats).add(
                    cast.where,
                    f"a second vote on the item {item.id[:40]} by the annotator of {earlier[1]}",
                )
            else:
                annotator.votes += 1
                for votes in (self.all, accepted):
                    votes[item.id].append(Vote(annotator.name, label))
        self.problems.settle(say)
        repeats.settle(say)
        self.left_out["a bad row or a duplicate vote"] += len(self.problems)
        self.left_out["the annotator voted on the item in an earlier file"] += len(repeats)
        self.problems.extend(repeats.count, repeats.shown)
        self.annotators = list(self._annotators.values())
        self.kept = self._screened(accepted, settings.control_accuracy)
        self.left_out = +self.left_out

    def _screened(self, accepted: Votes, accuracy: float) -> Votes:
        for annotator in self.annotators:
            annotator.failed = annotator.controls_right < accuracy * annotator.controls
            self.left_out["the annotator failed the controls"] += annotator.failed * annotator.votes
        failed = {annotator.name for annotator in self.annotators if annotator.failed}
        kept = {
            item: own
            for item in self.items
            if (own := [vote for vote in accepted[item] if vote.annotator not in failed])
        }
        if not kept:
            reasons = (f"{count:,} because {reason}" for reason, count in (+self.left_out).items())
            raise InputError(f"No vote counts. Left out: {'; '.join(reasons) or 'only controls'}.")
        return kept

    def _annotator(self, cast: Cast) -> Annotator:
        if cast.worker not in self._annotators:
            name = f"annotator-{len(self._annotators) + 1}"
            self._annotators[cast.worker] = Annotator(name, cast.where)
        return self._annotators[cast.worker]

    def _joined(self, cast: Cast) -> tuple[Item, Label] | None:
        """The vote's item, and its label for the item's own order."""
        if (label := self._parsed(cast.label)) is None:
            return self._bad(cast, f"the label {cast.label[:40]!r} is not {self.scheme.expected}")
        if entry := self._entries.get(cast.item.lower()):
            return entry.item, self.scheme.flipped(label) if entry.swapped else label
        if self._entries:
            return self._bad(cast, f"the item {cast.item[:40]} is in no batch that --batch names")
        if TOKEN.fullmatch(cast.item.lower()):
            raise InputError(
                f"{cast.where}: these are the votes of a parejas batch. Give its folder with "
                "--batch: its key tells the controls, and the pairs that were shown swapped."
            )
        item, swapped = self.items.get(cast.item), cast.facts.get("swapped", "").lower() in _YES
        if not item or cast.facts != self._facts[cast.item]:
            if not (told := self._item_in(cast)):
                return None
            if swapped:
                told = self._turned(told)
            if item and told != item and self._turned(told).text1 == item.text1 != item.text2:
                told, swapped = self._turned(told), not swapped
            if item and cast.facts and told != item:
                return self._bad(
                    cast, f"an earlier row describes the item {item.id[:40]} otherwise"
                )
            if not item:
                item = self.items[cast.item] = told
                self._facts[cast.item] = cast.facts
        return item, self.scheme.flipped(label) if swapped else label

    def _item_in(self, cast: Cast) -> Item | None:
        facts = {role: normalise(text) for role, text in cast.facts.items() if role != "swapped"}
        control, cell = facts.pop("control", "").lower() in _YES, facts.pop("gold", "")
        gold = self._parsed(cell) if cell else None
        if gold is None and (cell or control):
            return self._bad(
                cast, f"the gold {cell[:40]!r} is not {self.scheme.expected or 'given'}"
            )
        return Item(cast.item, gold=gold, control=control, **facts)

    def _turned(self, item: Item) -> Item:
        gold = None if item.gold is None else self.scheme.flipped(item.gold)
        return replace(
            item, text1=item.text2, text2=item.text1, tags1=item.tags2, tags2=item.tags1, gold=gold
        )

    def _bad(self, cast: Cast, cause: str) -> None:
        if cast.rejected:  # That may be why it was rejected.
            self.left_out["the assignment was rejected"] += 1
        else:
            self.problems.add(cast.where, cause)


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
