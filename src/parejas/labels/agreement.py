"""How far annotators agree, with any number of votes on each item.

Both coefficients are Cohen's kappa of a table that counts every two votes on one item. They differ
in how an item is weighed, and in Krippendorff's correction for small samples.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from statsmodels.stats.inter_rater import cohens_kappa

from parejas.labels.schemes import Label


class Agreement(NamedTuple):
    """A figure is None where it is not defined: without two votes on an item, or two labels."""

    fleiss_kappa: float | None
    observed_agreement: float | None
    krippendorff_alpha: float | None


def agreement(ballots: Iterable[Sequence[Label]]) -> Agreement:
    """Alpha takes numbers as an interval scale. Kappa takes every label as a class."""
    patterns = Counter(tuple(sorted(labels)) for labels in ballots if len(labels) > 1)
    labels = sorted({label for pattern in patterns for label in pattern})
    if len(labels) < 2:
        return Agreement(None, 1.0 if labels else None, None)
    index = {label: i for i, label in enumerate(labels)}
    by_item, by_vote = np.zeros((2, len(labels), len(labels)))
    for pattern, items in patterns.items():
        rows, counts = np.unique([index[label] for label in pattern], return_counts=True)
        couples = items * (np.outer(counts, counts) - np.diag(counts)) / (len(pattern) - 1)
        by_vote[np.ix_(rows, rows)] += couples
        by_item[np.ix_(rows, rows)] += couples / len(pattern)

    interval = isinstance(labels[0], float)
    distances = np.subtract.outer(labels, labels) ** 2 if interval else 1 - np.eye(len(labels))
    weighted = cohens_kappa(by_vote, weights=distances, return_results=False)
    return Agreement(
        float(cohens_kappa(by_item, return_results=False)),
        float(by_item.trace() / by_item.sum()),
        float(1 - (1 - weighted) * (1 - 1 / by_vote.sum())),
    )
