"""Finds the item of a vote, and undoes any swap of its sides."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from parejas.corpus.cleaning import normalise
from parejas.errors import InputError
from parejas.evaluation.columns import is_set
from parejas.labels.items import Item
from parejas.labels.key import TOKEN, Key
from parejas.labels.schemes import Label, Scheme
from parejas.labels.votes import Cast


class BadVote(Exception):
    """Its message is the cause, for the user."""


class Catalogue:
    """The items of the batches' keys, or else those that the rows of votes describe."""

    def __init__(self, keys: Sequence[Key], scheme: Scheme) -> None:
        self._scheme, self._parsed = scheme, cache(scheme.parsed)
        self._entries = {entry.token: entry for key in keys for entry in key.entries}
        self.items: dict[str, Item] = {}
        self._last: dict[
            str, tuple[dict[str, str], bool]
        ] = {}  # Most rows of an item say the same.
        for entry in self._entries.values():
            if self.items.setdefault(entry.item.id, entry.item).texts != entry.item.texts:
                raise InputError(
                    f"The batches have two different items with the id {entry.item.id[:40]}. "
                    "Aggregate them one at a time."
                )

    def joined(self, cast: Cast) -> tuple[Item, Label]:
        """With the label for the item's own order."""
        label = self._label(cast.label, "label")
        item, swapped = self._in_batch(cast) if self._entries else self._in_row(cast)
        return item, self._scheme.flipped(label) if swapped else label

    def _label(self, cell: str, what: str) -> Label:
        if (label := self._parsed(cell)) is None:
            raise BadVote(f"the {what} {cell[:40]!r} is not {self._scheme.expected}")
        return label

    def _in_batch(self, cast: Cast) -> tuple[Item, bool]:
        if cast.item in self.items:  # Such as an expert's vote on a row of top-up.csv.
            return self._in_row(cast)
        if not (entry := self._entries.get(cast.item.lower())):
            raise BadVote(f"the item {cast.item[:40]} is in no batch that --batch names")
        item = self.items[entry.item.id]
        return item, entry.swapped != (item.text1 != entry.item.text1)

    def _in_row(self, cast: Cast) -> tuple[Item, bool]:
        item = self.items.get(cast.item)
        if item and not cast.facts:
            return item, False
        if item and (last := self._last.get(cast.item)) and last[0] == cast.facts:
            return item, last[1]
        if TOKEN.fullmatch(cast.item.lower()):
            raise InputError(
                f"{cast.where}: these are the votes of a parejas batch. Give its folder with "
                "--batch: its key tells the controls, and the pairs that were shown swapped."
            )
        facts = {role: normalise(text) for role, text in cast.facts.items() if text}
        swapped, control = (is_set(facts.pop(flag, "")) for flag in ("swapped", "control"))
        gold = self._label(facts.pop("gold"), "gold") if "gold" in facts else None
        if control and gold is None:
            raise BadVote("a control needs its right label, in a column gold")
        told = Item(cast.item, gold=gold, control=control, **facts)
        item = self.items.setdefault(cast.item, told)
        if told.text1 != told.text2 and told.text1 == item.text2:
            if "swapped" in cast.facts:
                raise BadVote("with a column swapped, every row needs the texts in one order")
            told, swapped = self._turned(told), True
        if not _fits(told, item):
            raise BadVote(f"an earlier row says otherwise of the item {item.id[:40]}")
        self._last[cast.item] = cast.facts, swapped
        return item, swapped

    def _turned(self, item: Item) -> Item:
        gold = None if item.gold is None else self._scheme.flipped(item.gold)
        return replace(
            item, text1=item.text2, text2=item.text1, tags1=item.tags2, tags2=item.tags1, gold=gold
        )


def _fits(told: Item, item: Item) -> bool:
    """A later row may leave out what the first one said."""
    return told == item or (
        told.control <= item.control
        and all(
            getattr(told, name) in ("", None, getattr(item, name))
            for name in ("text1", "text2", "tags1", "tags2", "dataset", "split", "gold")
        )
    )
