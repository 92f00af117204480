"""From the user's words for a document or a source to the ids that a run must leave out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from parejas.arrays import Ints
from parejas.errors import InputError
from parejas.ids import as_hex, source_id, text_id
from parejas.stages.job import Order
from parejas.store.shards import Shards


@dataclass(frozen=True)
class Forgetting:
    documents: Sequence[str]
    sources: Sequence[str]
    undo: bool


class _Absent(InputError):
    pass


def forget(order: Order, shards: Shards, request: Forgetting, run: object) -> None:
    """Add the request to the order. The run keeps a hash of each name, and not the name."""
    names = [("document", name.strip()) for name in request.documents]
    names += [("source", name.strip().casefold()) for name in request.sources]
    if not names:
        raise InputError("Name a --document or a --source to forget.")
    forgotten = dict(order.before.forgotten)
    for what, name in names:
        label = f"{text_id(f'{what} {name}'):016x}"
        if request.undo:
            if forgotten.pop(label, None) is None:
                raise InputError(f"{run} has not forgotten a {what} named {name}.")
            continue
        try:  # Users' ids restart in every file, so one name can come to mean another document.
            ids = (_document if what == "document" else _source)(order, shards, name, run)
            forgotten[label] = sorted({*forgotten.get(label, []), *ids})
        except _Absent:
            if label not in forgotten:
                raise
    if forgotten == order.before.forgotten:
        return
    order.before = order.before.model_copy(update={"forgotten": forgotten})
    order.purge = not request.undo
    if request.undo:  # The files that held them are then read again.
        for row in order.inputs.known:
            row["digest"] = ""
    counts = " and ".join(
        f"{n} {what}{'s' * (n > 1)}" for what, n in Counter(w for w, _ in names).items()
    )
    order.notes.append(f"{'Admitted again' if request.undo else 'Forgot'} {counts}")


def _source(order: Order, shards: Shards, name: str, run: object) -> list[int]:
    listed = shards.columns(*order.before.files("catalogue"))
    if source_id(name) not in listed["source_id"]:
        known = ", ".join(source["name"] for source in order.before.report["sources"])
        raise _Absent(f"{run} has no source {name}. It has: {known[:500]}.")
    return [source_id(name)]


def _document(order: Order, shards: Shards, name: str, run: object) -> list[int]:
    """By its id in `pairs/`, its URL, or the user's own id if only one document has that."""
    listed = shards.columns(*order.before.files("catalogue"))
    live = listed["id"][listed["live"]]

    def having(column: str) -> Ints:
        stored = map(shards.table, order.before.files("documents"))
        found = [t["id"].filter(pc.equal(t[column], pa.scalar(name))).to_numpy() for t in stored]
        return np.intersect1d(np.concatenate(found), live)

    ids = listed["id"][np.array(as_hex(listed["id"]), dtype=object) == name.lower()]
    if not len(ids) and not len(ids := having("url")) and len(ids := having("record")) > 1:
        raise InputError(
            f"{len(ids):,} documents of {run} have the id {name}. Name one by its URL, or by its "
            f"document id: {', '.join(as_hex(ids[:5]))}."
        )
    if not len(ids):
        raise _Absent(
            f"{run} has no document {name}. Give a URL, a record or a document id from pairs/."
        )
    named = np.isin(listed["id"], ids)
    keys = listed["key"][named & (listed["key"] != 0)]
    # A key takes every version with it, unless other documents of one file share the URL.
    shared = listed["key"][
        listed["live"] & ~named & np.isin(listed["order"], listed["order"][named])
    ]
    return [*ids.tolist(), *np.setdiff1d(keys, shared).tolist()]
