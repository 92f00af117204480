"""The catalogue: the documents that count, once later versions have replaced earlier ones."""

import numpy as np

from parejas.arrays import Columns, Flags, Ints, rows_of, stacked
from parejas.errors import InputError
from parejas.mining.restrictions import UNDATED, Restrictions
from parejas.mining.versions import settle
from parejas.stages.task import Receipt, Task
from parejas.store import tables
from parejas.store.shards import Shards

REPLACED = "there is a later version"
FORGOTTEN = "forgotten on request"
NO_DATE = "no date, under a window of days"


def list_documents(
    task: Task,
    earlier: list[str],
    shards: list[str],
    inputs: list[Receipt],
    misread: list[int],
    forgotten: list[int],
    increment: int,
    restrictions: Receipt,
    strict: bool,
) -> Receipt:
    old = task.shards.joined(earlier, tables.CATALOGUE)
    had, count = old["id"][old["live"]], len(old["id"])
    old |= {"old": np.ones(count, bool), "file": np.zeros(count, int), "row": np.zeros(count, int)}
    parts = [_sighted(task, file, number, inputs, increment) for number, file in enumerate(shards)]
    rows, dropped = stacked([old, *parts]), {}

    def drop(unwanted: Flags, reason: str) -> Columns:
        dropped[reason] = int((unwanted & rows["live"]).sum())
        return rows_of(rows, ~unwanted)

    banned = np.array(forgotten, dtype=np.uint64)
    named = [np.isin(rows[name], banned) for name in ("id", "key", "source_id")]
    rows = drop(np.any(named, axis=0), FORGOTTEN)
    outdated = np.isin(rows["content"], np.array(misread, dtype=np.uint64))
    rows = drop(outdated & rows["old"], "read again in another way")

    sightings = int(rows["live"].sum())
    rows, dropped[REPLACED] = settle(rows)
    dropped["the same document again"] = sightings - dropped[REPLACED] - int(rows["live"].sum())

    current = rows_of(rows, rows["live"])
    rules = Restrictions(**restrictions)
    counted = rows_of(current, is_counted(current["day"], rules))
    if strict:
        _require_pairs_possible(counted, rules, dropped)
    fresh = rows_of(current, ~current["old"])
    task.write(tables.FRESH, rows_of(fresh, np.lexsort((fresh["row"], fresh["file"]))))
    task.write(tables.CATALOGUE, rows)
    return {
        "dropped": dropped,
        "live": len(current["id"]),
        "added": int((~np.isin(current["id"], had)).sum()),
        "removed": int((~np.isin(had, current["id"])).sum()),
        "undated": len(current["id"]) - len(counted["id"]),
    }


def are_live(shards: Shards, catalogue: str, documents: Ints) -> Flags:
    live = shards.holds([[catalogue]], documents)
    live[live] = shards.look_up([[catalogue]], documents[live], ["live"])["live"]
    return live


def is_counted(days: Ints, rules: Restrictions) -> Flags:
    counted: Flags = (days != UNDATED) | (rules.window_days is None)
    return counted


def _sighted(task: Task, file: str, number: int, inputs: list[Receipt], increment: int) -> Columns:
    part = task.shards.columns(file, ["id", "key", "source_id", "day", "input"])
    count, (used, which) = len(part["id"]), np.unique(part["input"], return_inverse=True)
    kinds = {"side": np.uint8, "origin": np.uint64, "content": np.uint64}
    for name, kind in kinds.items():
        part[name] = np.array([inputs[own][name] for own in used], dtype=kind)[which]
    return part | {
        "revision": task.shards.table(file)["revision"].fill_null(0).to_numpy(),
        "live": np.ones(count, dtype=bool),
        "old": np.zeros(count, dtype=bool),
        "increment": np.full(count, increment, dtype=np.int32),
        "order": increment << 32 | part["input"].astype(np.int64),
        "file": np.full(count, number),
        "row": np.arange(count),
    }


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
