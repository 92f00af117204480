"""Which two places a pair may join.

A place is a row with `document`, `source_id`, `first_day`, `last_day` and `sides`. It stands for
one occurrence of a sentence, or sums up all of them. The search checks summaries, which never
refuses a pair that has two fitting occurrences, and the output checks the occurrences themselves.
"""

from dataclasses import dataclass

import numpy as np

from parejas.arrays import Columns, Flags, Ints

SEVERAL = 0  # in place of a document or a source
UNDATED = 100_000_000  # later than every date
MAIN, AGAINST = 1, 2  # the bits of `sides`


def summarise(occurrences: Columns, starts: Ints) -> Columns:
    """One place for each run of occurrences."""
    summary = {
        "first_day": np.minimum.reduceat(occurrences["first_day"], starts),
        "last_day": np.maximum.reduceat(occurrences["last_day"], starts),
        "sides": np.bitwise_or.reduceat(occurrences["sides"], starts),
    }
    for name in occurrences.keys() & {"document", "source_id", "story"}:
        lowest = np.minimum.reduceat(occurrences[name], starts)
        highest = np.maximum.reduceat(occurrences[name], starts)
        summary[name] = np.where(lowest == highest, lowest, np.uint64(SEVERAL))
    return summary


@dataclass(frozen=True)
class Restrictions:
    different_documents: bool = True
    different_outlets: bool = False
    window_days: int | None = None
    across_corpora: bool = False

    def allow(self, one: Columns, rows1: Ints, two: Columns, rows2: Ints) -> Flags:
        """For each pair of rows, whether the two places may be joined."""
        allowed = np.ones(np.broadcast_shapes(rows1.shape, rows2.shape), dtype=bool)
        distinct = {"document": self.different_documents, "source_id": self.different_outlets}
        for name in (name for name, wanted in distinct.items() if wanted):
            own = one[name][rows1]
            allowed &= (own != two[name][rows2]) | (own == SEVERAL)
        if self.window_days is not None:
            allowed &= one["first_day"][rows1] - two["last_day"][rows2] <= self.window_days
            allowed &= two["first_day"][rows2] - one["last_day"][rows1] <= self.window_days
        if self.across_corpora:
            allowed &= one["sides"][rows1] | two["sides"][rows2] == MAIN | AGAINST
        return allowed

    def earliest(self, occurrences: Columns, first: Ints, second: Ints) -> Ints:
        """For each pair of sentence ids, the rows of its earliest allowed occurrences, or -1.

        `occurrences` is sorted by sentence id, then by day.
        """
        ids = np.column_stack([first, second])
        rows = np.searchsorted(occurrences["id"], ids)
        stops = np.searchsorted(occurrences["id"], ids, side="right")
        for pair in np.flatnonzero(~self.allow(occurrences, rows[:, 0], occurrences, rows[:, 1])):
            rows[pair] = self._search(
                occurrences, *map(np.arange, rows[pair], stops[pair], strict=True)
            )
        return rows

    def _search(self, occurrences: Columns, rows1: Ints, rows2: Ints) -> tuple[int, int]:
        if len(rows1) > len(rows2):
            return self._search(occurrences, rows2, rows1)[::-1]
        days = occurrences["first_day"]
        best, best_days = (-1, -1), (UNDATED + 1, 0)
        for row in rows1:
            if days[row] > best_days[0] or best_days == (days[row], days[row]):
                break
            partners = rows2[self.allow(occurrences, np.array([row]), occurrences, rows2)]
            if len(partners):
                earlier, later = sorted((days[row], days[partners[0]]))
                if (later, earlier) < best_days:
                    best, best_days = (row, partners[0]), (later, earlier)
        return best
