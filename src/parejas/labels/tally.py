"""Counts the votes that each item has for each label."""

from typing import NamedTuple

import numpy as np

from parejas.arrays import Floats, Ints


class Tally(NamedTuple):
    """It has an entry for each label that an item got, by item and then by label."""

    items: Ints  # those that have votes, in order
    owner: Ints  # of each entry, as a position among `items`
    label: Ints
    times: Ints

    @classmethod
    def of(cls, item: Ints, label: Ints) -> Tally:
        width = int(label.max()) + 1
        entries, times = np.unique(item * width + label, return_counts=True)
        items, owner = np.unique(entries // width, return_inverse=True)
        return cls(items, owner, entries % width, times)

    @property
    def votes(self) -> Floats:
        return self.by_item(self.times)

    def by_item(self, values: Floats | Ints) -> Floats:
        """The sum over each item's entries."""
        return np.bincount(self.owner, values).astype(float)

    def moments(self, scores: Floats) -> tuple[Floats, Floats]:
        """Each item's mean and variance, where `scores` has the value of each label."""
        own = scores[self.label]
        means = self.by_item(self.times * own) / self.votes
        return means, self.by_item(self.times * (own - means[self.owner]) ** 2) / self.votes
