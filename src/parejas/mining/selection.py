"""Chooses among good pairs, so that no sentence and no template floods the output."""

from collections import Counter

import numpy as np

from parejas.arrays import Flags, Ints


def first_of_each(couples: Ints) -> Flags:
    """Marks the first row with each two values, in either order."""
    first = np.zeros(len(couples), dtype=bool)
    first[np.unique(np.sort(couples, axis=1), axis=0, return_index=True)[1]] = True
    return first


def within_cap(couples: Ints, cap: int) -> Flags:
    """Takes the rows in order, and passes over one if either value is in `cap` rows already."""
    _, positions, counts = np.unique(couples, return_inverse=True, return_counts=True)
    positions = positions.reshape(couples.shape)
    kept = np.ones(len(couples), dtype=bool)
    crowded = np.flatnonzero((counts[positions] > cap).any(axis=1))
    used: Counter[int] = Counter()
    for row, (one, two) in zip(crowded.tolist(), positions[crowded].tolist(), strict=True):
        if used[one] < cap and used[two] < cap:
            used.update({one, two})
        else:
            kept[row] = False
    return kept
