"""What each source has given, increment by increment, so that a dead feed is seen."""

import numpy as np
import pyarrow.parquet as pq

from parejas.arrays import Columns, groups_of, rows_of
from parejas.ids import from_hex
from parejas.report.figures import SHOWN_INCREMENTS
from parejas.stages.task import Receipt, Task

SHOWN_SOURCES = 200  # the largest


def measure_sources(
    task: Task, documents: list[list[str]], catalogue: str, stories: str, pairs: str, latest: int
) -> Receipt:
    """Of the documents that count. A pair is its two documents' yield, in their increments."""
    counted = task.shards.columns(stories)
    counted |= task.shards.look_up([[catalogue]], counted["id"], ["source_id", "increment"])
    counted["pairs"] = np.zeros(len(counted["id"]), dtype=int)
    sides = pq.read_table(task.shards.file(pairs), columns=["document1_id", "document2_id"])
    one, two = (np.searchsorted(counted["id"], from_hex(side.to_pylist())) for side in sides)
    # A pair within one source counts once, for the later document.
    within = counted["source_id"][one] == counted["source_id"][two]
    later = np.where(counted["increment"][one] > counted["increment"][two], one, two)
    np.add.at(counted["pairs"], np.concatenate([later[within], one[~within], two[~within]]), 1)

    groups = sorted(groups_of(counted["source_id"]), key=len, reverse=True)
    shown = [rows_of(counted, group) for group in groups[:SHOWN_SOURCES]]
    firsts = np.array([own["id"][0] for own in shown], dtype=np.uint64)
    names = task.shards.look_up(documents, firsts, ["source"])["source"]
    sources = []
    for name, own in zip(names, shown, strict=True):
        recent = rows_of(own, own["increment"] > latest - SHOWN_INCREMENTS)
        by_increment = {
            int(recent["increment"][group[0]]): _volume(rows_of(recent, group))
            for group in groups_of(recent["increment"])
        }
        active = np.unique(own["increment"]).tolist()
        when = {"recent": by_increment, "increments": len(active), "last": active[-1]}
        sources.append({"name": name, "total": _volume(own), **when})
    return {"sources": sources, "count": len(groups)}


def _volume(documents: Columns) -> dict[str, int]:
    sums = {name: int(documents[name].sum()) for name in ("sentences", "pairs")}
    return {"documents": len(documents["id"]), **sums}
