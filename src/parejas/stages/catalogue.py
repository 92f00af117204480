"""The catalogue: the documents that count, once later versions have replaced earlier ones."""

import numpy as np

from parejas.arrays import Columns, Flags, Ints, rows_of, run_starts, stacked
from parejas.errors import InputError
from parejas.mining.restrictions import UNDATED, Restrictions
from parejas.stages.task import Receipt, Task
from parejas.store import tables

REPLACED = "there is a later version"
FORGOTTEN = "forgotten on request"
NO_DATE = "no date, under a window of days"
_NOT_READ = -1  # the `file` of a row that comes from the earlier catalogue


def list_documents(
    task: Task,
    earlier: list[str],
    shards: list[str],
    inputs: list[Receipt],
    misread: list[int],
    forgotten: list[int],
    increment: int,
    restrictions: Receipt,
) -> Receipt:
    old = task.shards.joined(earlier, tables.CATALOGUE)
    had, count = old["id"][old["live"]], len(old["id"])
    old |= {"file": np.full(count, _NOT_READ), "row": np.zeros(count, int), "seen": old["live"]}
    parts = [_sighted(task, file, number, inputs, increment) for number, file in enumerate(shards)]
    rows, dropped = stacked([old, *parts]), {}

    def drop(unwanted: Flags, reason: str) -> Columns:
        dropped[reason] = int((unwanted & rows["live"]).sum())
        return rows_of(rows, ~unwanted)

    banned = np.array(forgotten, dtype=np.uint64)
    named = [np.isin(rows[name], banned) for name in ("id", "key", "source_id")]
    rows = drop(np.any(named, axis=0), FORGOTTEN)
    outdated = np.isin(rows["content"], np.array(misread, dtype=np.uint64))
    rows = drop(outdated & (rows["file"] == _NOT_READ), "read again with other fields")
    rows = drop(_stale(rows), REPLACED)

    sightings = int(rows["live"].sum())
    rows = _once_each(rows)
    live = rows["live"].copy()
    dropped["the same document again"] = sightings - int(live.sum())
    rows["live"][live] = ~_replaced(rows_of(rows, live))
    dropped[REPLACED] += int(live.sum() - rows["live"].sum())

    current = rows_of(rows, rows["live"])
    rules = Restrictions(**restrictions)
    counted = rows_of(current, is_counted(current["day"], rules))
    if not earlier:  # Later, input may yet bring what is lacking.
        _require_pairs_possible(counted, rules, dropped)
    fresh = rows_of(current, current["file"] != _NOT_READ)
    task.write(tables.FRESH, fresh)
    task.write(tables.CATALOGUE, rows)
    return {
        "dropped": dropped,
        "live": len(current["id"]),
        "added": int((~np.isin(current["id"], had)).sum()),
        "removed": int((~np.isin(had, current["id"])).sum()),
        "undated": len(current["id"]) - len(counted["id"]),
    }


def is_counted(days: Ints, rules: Restrictions) -> Flags:
    counted: Flags = (days != UNDATED) | (rules.window_days is None)
    return counted


def _sighted(task: Task, file: str, number: int, inputs: list[Receipt], increment: int) -> Columns:
    part = task.shards.columns(file, ["id", "key", "source_id", "day", "input"])
    count, (used, which) = len(part["id"]), np.unique(part["input"], return_inverse=True)
    kinds = {"side": np.uint8, "origin": np.uint64, "content": np.uint64, "seen": np.bool_}
    for name, kind in kinds.items():
        part[name] = np.array([inputs[own][name] for own in used], dtype=kind)[which]
    return part | {
        "revision": task.shards.table(file)["revision"].fill_null(0).to_numpy(),
        "live": np.ones(count, dtype=bool),
        "increment": np.full(count, increment, dtype=np.int32),
        "order": increment << 32 | part["input"].astype(np.int64),
        "file": np.full(count, number),
        "row": np.arange(count),
    }


def _stale(rows: Columns) -> Flags:
    """A file that has grown still holds versions that another file has replaced since."""
    old = rows["file"] == _NOT_READ
    buried = np.isin(rows["id"], rows["id"][old & ~rows["live"]])
    version = rows["key"] + rows["origin"]  # Two hashes add up to a key for both together.
    overwritten = np.isin(version, version[old & rows["live"]])
    stale: Flags = ~old & rows["seen"] & buried & ~overwritten
    return stale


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


def _once_each(rows: Columns) -> Columns:
    """By id: each document as it was first seen, with where it was seen last."""
    rows = rows_of(rows, np.lexsort((rows["order"], rows["live"], rows["id"])))
    starts = run_starts(rows["id"])
    lasts = np.append(starts[1:], len(rows["id"]))[: len(starts)] - 1
    # A tombstone sorts first, and gives way if the document is back.
    firsts = np.minimum(starts + ~rows["live"][starts], lasts)
    latest = {name: rows[name][lasts] for name in ("origin", "content", "order")}
    revision = {"revision": np.maximum.reduceat(rows["revision"], starts)}
    return rows_of(rows, firsts) | latest | revision


def _require_pairs_possible(counted: Columns, rules: Restrictions, dropped: dict[str, int]) -> None:
    if rules.window_days is not None and not len(counted["id"]):
        raise InputError("A window of days needs dates, and no document has one: --date-field.")
    if rules.across_corpora and len(np.unique(counted["side"])) < 2:
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in dropped.items() if count)
        raise InputError(f"--against needs two sides, and one has no document left ({reasons}).")
    if rules.different_outlets and len(np.unique(counted["source_id"])) < 2:
        raise InputError(
            "--different-outlets needs two outlets, and all the documents have one source. "
            'Give them an "outlet" or a "url" field, or put each outlet in its own file.'
        )
