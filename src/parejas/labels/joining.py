"""Finds the item of each vote, and undoes any swap of its sides."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from parejas.arrays import Columns, Ints
from parejas.corpus.cleaning import normalise
from parejas.errors import InputError
from parejas.evaluation.cells import coded
from parejas.evaluation.columns import is_set
from parejas.labels.items import Item
from parejas.labels.key import TOKEN, Key
from parejas.labels.schemes import Label, Scheme
from parejas.labels.votes import Facts


class Joined(NamedTuple):
    items: list[Item]  # those of the batches' keys, or else those that the rows describe
    labels: list[Label]  # in order
    item: Ints  # of each vote, as a position among `items`
    label: Ints  # likewise, and for the item's own order
    faults: dict[int, str]  # of the votes that have neither


class _BadVote(Exception):
    """Its message is the cause, for the user."""


def join(
    casts: Columns, keys: Sequence[Key], scheme: Scheme, where: Callable[[int], str]
) -> Joined:
    cells, codes = coded(casts["label"])
    parsed = list(map(scheme.parsed, cells))
    ways = {own: (own, scheme.flipped(own)) for own in parsed if own is not None}
    labels = sorted({label for both in ways.values() for label in both})
    numbers = [(-1, -1) if own is None else tuple(map(labels.index, ways[own])) for own in parsed]
    by_side = np.array(numbers, dtype=int).reshape(-1, 2)
    unknown = by_side[codes, 0] < 0
    faults = {
        v: _unknown("label", cells[codes[v]], scheme) for v in np.flatnonzero(unknown).tolist()
    }

    known, catalogue = np.flatnonzero(~unknown), _Catalogue(keys, scheme)
    told, tellers = coded(zip(casts["item"][known], casts["facts"][known], strict=True))
    found, causes = [], {}
    for number, (name, facts) in enumerate(told):
        if not keys and TOKEN.fullmatch(name.lower()):
            raise InputError(
                f"{where(known[tellers == number][0])}: these are the votes of a parejas batch. "
                "Give its folder with --batch: its key tells the controls, and the pairs that were "
                "shown swapped."
            )
        try:
            found.append(catalogue.find(name, facts))
        except _BadVote as bad:
            found.append((-1, False))
            causes[number] = str(bad)
    item, swapped = np.zeros((2, len(codes)), dtype=int)
    item[known], swapped[known] = np.array(found, dtype=int).reshape(-1, 2)[tellers].T
    faults |= {int(known[own]): causes[tellers[own]] for own in np.flatnonzero(item[known] < 0)}
    return Joined(catalogue.items, labels, item, by_side[codes, swapped], faults)


def _unknown(what: str, cell: str, scheme: Scheme) -> str:
    return f"the {what} {cell[:40]!r} is not {scheme.expected}"


class _Catalogue:
    def __init__(self, keys: Sequence[Key], scheme: Scheme) -> None:
        self._scheme, self._fields = scheme, cache(self._read)
        self._entries = {entry.token: entry for key in keys for entry in key.entries}
        self._positions: dict[str, int] = {}
        self.items: list[Item] = []
        for entry in self._entries.values():
            if self.items[self._position(entry.item)].texts != entry.item.texts:
                raise InputError(
                    f"The batches have two different items with the id {entry.item.id[:40]}. "
                    "Aggregate them one at a time."
                )

    def find(self, name: str, facts: Facts) -> tuple[int, bool]:
        """The item's position, and whether it was shown the other way round."""
        # An expert may vote on a row of top-up.csv, by the item's own id.
        if not self._entries or name in self._positions:
            return self._in_row(name, facts)
        if not (entry := self._entries.get(name.lower())):
            raise _BadVote(f"the item {name[:40]} is in no batch that --batch names")
        position = self._positions[entry.item.id]
        return position, entry.swapped != (self.items[position].text1 != entry.item.text1)

    def _position(self, item: Item) -> int:
        if (position := self._positions.setdefault(item.id, len(self.items))) == len(self.items):
            self.items.append(item)
        return position

    def _in_row(self, name: str, facts: Facts) -> tuple[int, bool]:
        fields, swapped = self._fields(facts)
        item = self.items[position := self._position(told := Item(name, **fields))]
        if told.text1 != told.text2 and told.text1 == item.text2:
            if "swapped" in dict(facts):
                raise _BadVote("with a column swapped, every row needs the texts in one order")
            told, swapped = self._turned(told), True
        if told is not item and not _fits(told, item):
            raise _BadVote(f"an earlier row says otherwise of the item {item.id[:40]}")
        return position, swapped

    def _read(self, facts: Facts) -> tuple[dict[str, Any], bool]:
        """The fields of an item, and the flag `swapped`."""
        fields: dict[str, Any] = {role: normalise(text) for role, text in facts if text}
        swapped, control = (is_set(fields.pop(flag, "")) for flag in ("swapped", "control"))
        gold = self._scheme.parsed(fields["gold"]) if "gold" in fields else None
        if gold is None and "gold" in fields:
            raise _BadVote(_unknown("gold", fields["gold"], self._scheme))
        if gold is None and control:
            raise _BadVote("a control needs its right label, in a column gold")
        return fields | {"gold": gold, "control": control}, swapped

    def _turned(self, item: Item) -> Item:
        gold = None if item.gold is None else self._scheme.flipped(item.gold)
        return replace(
            item, text1=item.text2, text2=item.text1, tags1=item.tags2, tags2=item.tags1, gold=gold
        )


def _fits(told: Item, item: Item) -> bool:
    """A later row may leave out what the first one said."""
    return told.control <= item.control and all(
        getattr(told, name) in ("", None, getattr(item, name))
        for name in ("text1", "text2", "tags1", "tags2", "dataset", "split", "gold")
    )
