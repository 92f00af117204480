"""How far annotators agree, with any number of votes on each item.

Both coefficients set the disagreement of two votes on one item against that of any two votes. They
differ in how an item is weighed, and in Krippendorff's correction for small samples. The libraries
that have them need equal votes, or take seconds. The tests compare with those.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from parejas.arrays import Floats, Ints
from parejas.labels.schemes import Label
from parejas.labels.tally import Tally


class Agreement(NamedTuple):
    """A figure is None where it is not defined: without two votes on an item, or two labels."""

    fleiss_kappa: float | None
    observed_agreement: float | None
    krippendorff_alpha: float | None


def agreement(item: Ints, label: Ints, labels: Sequence[Label]) -> Agreement:
    """Of votes, each with its `item` and the position of its `label` among `labels`.

    Alpha takes numbers as an interval scale. Kappa takes every label as a class.
    """
    several = np.bincount(item)[item] > 1
    item, label = item[several], label[several]
    if not len(label) or not np.ptp(label):
        return Agreement(None, 1.0 if len(label) else None, None)
    each, pooled = Tally.of(item, label), Tally.of(np.zeros_like(item), label)
    observed = 1 - _disagreement(each).mean()
    shares = np.bincount(each.label, each.times / each.votes[each.owner]) / len(each.items)
    chance = shares @ shares

    scores = np.array(labels) if isinstance(labels[0], float) else None
    within = np.average(_disagreement(each, scores), weights=each.votes)
    alpha = 1 - within / _disagreement(pooled, scores)[0]
    return Agreement(float((observed - chance) / (1 - chance)), float(observed), float(alpha))


def _disagreement(tally: Tally, scores: Floats | None = None) -> Floats:
    """Each item's mean over two of its votes: 1 if they differ, or their squared distance."""
    votes = tally.votes
    if scores is None:
        return (votes**2 - tally.by_item(tally.times**2)) / (votes * (votes - 1))
    return 2 * tally.moments(scores)[1] * votes / (votes - 1)
