"""Stories: an article and its syndicated copies, known by the sentences that they share."""

import numpy as np

from parejas.arrays import Columns, Flags, Ints, components, rows_of, run_starts, stacked

REPEATED = 4  # An outlet's line in this many articles is its boilerplate.
MIN_SHARED = 3
# A sentence in k documents links each to this many of the next, and not to all k.
NEXT_DOCUMENTS = 4


def repeated(occurrences: Columns, article: str) -> Flags:
    """Whether each occurrence's outlet has its sentence in many values of the column `article`."""
    keys = np.column_stack([occurrences[name] for name in ("id", "source_id", article)])
    order = np.lexsort(keys.T[::-1])
    changes = np.diff(keys[order], axis=0, prepend=~keys[order[:1]]) != 0
    line = np.cumsum(changes[:, :2].any(axis=1)) - 1
    many: Flags = (np.bincount(line, changes.any(axis=1)) >= REPEATED)[line][np.argsort(order)]
    return many


def links(occurrences: Columns) -> Columns:
    """A row for each sentence that two documents share. Each occurrence is there once."""
    telling = ~repeated(occurrences, "document")
    found = rows_of(
        occurrences | {"telling": telling}, np.lexsort((occurrences["document"], occurrences["id"]))
    )
    parts = []
    for step in range(1, NEXT_DOCUMENTS + 1):
        rows = np.flatnonzero(found["id"][step:] == found["id"][:-step])
        parts.append(
            {
                "first": found["document"][rows],
                "second": found["document"][rows + step],
                "telling": found["telling"][rows] & found["telling"][rows + step],
            }
        )
    return stacked(parts)


def stories(documents: Ints, sizes: Ints, shared: Columns) -> Ints:
    """For each of the sorted `documents`, the lowest id in its story."""
    ends = np.searchsorted(documents, np.column_stack([shared["first"], shared["second"]]))
    couples = ends[:, 0] * len(documents) + ends[:, 1]
    order = np.argsort(couples)
    starts = run_starts(couples[order])
    ends, count = ends[order[starts]], np.diff(starts, append=len(order))
    telling = np.bincount(np.repeat(np.arange(len(starts)), count), shared["telling"][order])
    # Two short articles can share a long footer, so boilerplate counts only when it is nearly all.
    same = (telling >= np.maximum(MIN_SHARED, 0.5 * sizes[ends].min(axis=1))) | (
        count >= np.maximum(MIN_SHARED, 0.9 * sizes[ends].max(axis=1))
    )
    return documents[components(len(documents), ends[same])]
