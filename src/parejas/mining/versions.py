"""Which versions of its documents a run holds, as files come, grow, and come again.

Rows are sightings: the run's catalogue first, marked `old`, and then the documents just read. `key`
is what versions share, `content` and `origin` are a file's bytes and path, and `order` its turn.
"""

import numpy as np

from parejas.arrays import Columns, Flags, Ints, rows_of, run_starts


def settle(rows: Columns) -> tuple[Columns, int]:
    """A row for each document, by id, and how many sightings were of replaced versions."""
    old, stale = rows["old"], _stale(rows)
    # A file that repeats what the run holds of a page says nothing new about it. Two hashes add up
    # to a key for both together.
    page = rows["key"] + rows["content"]
    unheld = ~old & ~stale & ~np.isin(rows["id"], rows["id"][old & rows["live"]])
    news = unheld | ((rows["key"] != 0) & np.isin(page, page[unheld]))
    order = np.where(old | news, rows["order"], 0)
    rows = _once_each(rows | {"live": rows["live"] & ~stale, "order": order})
    live = rows["live"].copy()
    rows["live"][live] = ~_replaced(rows_of(rows, live))
    return rows, int(stale.sum() + live.sum() - rows["live"].sum())


def _stale(rows: Columns) -> Flags:
    """Replaced versions that are back only because their file has grown, moved or been packed.

    Such a file holds most of what it first gave. In any other, an edit has been taken back.
    """
    old = rows["old"]
    stale = np.zeros(len(old), dtype=bool)
    back = ~old & np.isin(rows["id"], rows["id"][old])
    if not back.any():
        return stale
    before = rows_of(rows_of(rows, old), np.searchsorted(rows["id"][old], rows["id"][back]))
    files, sizes = np.unique(rows["order"][old], return_counts=True)
    couples = np.column_stack([before["order"], rows["order"][back]])
    _, which, shared = np.unique(couples, axis=0, return_inverse=True, return_counts=True)
    carried = 2 * shared[which] > sizes[np.searchsorted(files, before["order"])]
    # A file that is written over holds the last word on the versions that it gave.
    given = rows["key"] + rows["origin"]
    overwritten = np.isin(given[back], given[old & rows["live"]])
    stale[back] = ~before["live"] & carried & ~overwritten
    return stale


def _once_each(rows: Columns) -> Columns:
    """Each document as it was first seen alive, with the content that held it last."""
    rows = rows_of(rows, np.argsort(rows["id"], kind="stable"))
    starts = run_starts(rows["id"])
    lasts = np.append(starts[1:], len(rows["id"]))[: len(starts)] - 1
    firsts = np.lexsort((~rows["live"], rows["id"]))[starts]
    latest = {"content": rows["content"][lasts]}
    highest = {name: np.maximum.reduceat(rows[name], starts) for name in ("revision", "order")}
    return rows_of(rows, firsts) | latest | highest


def _replaced(documents: Columns) -> Flags:
    """The higher revision is the later version, and failing that, the one in the later file."""
    keys, key_of = np.unique(documents["key"], return_inverse=True)

    def highest(values: Ints) -> Ints:
        each = np.zeros(len(keys), dtype=np.int64)
        np.maximum.at(each, key_of, values)
        return each[key_of]

    revision = np.where(highest(documents["revision"] == 0), 0, documents["revision"])
    order = np.where(revision == highest(revision), documents["order"], -1)
    replaced: Flags = (documents["key"] != 0) & (order < highest(order))
    return replaced
