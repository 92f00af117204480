"""The catalogue: the documents that count, once later versions have replaced earlier ones."""

import numpy as np

from parejas.arrays import Columns, Flags, Ints, rows_of, stacked
from parejas.errors import InputError
from parejas.mining.restrictions import UNDATED, Restrictions
from parejas.stages.task import Receipt, Task
from parejas.store import tables


def list_documents(task: Task, shards: list[Receipt], restrictions: Receipt) -> Receipt:
    parts = []
    for number, shard in enumerate(shards):
        part = task.shards.columns(shard["file"], ["id", "key", "source_id", "day", "input"])
        fixed = {"file": number, "corpus": shard["corpus"], "side": shard["side"]}
        part |= {name: np.full(len(part["id"]), value, np.int32) for name, value in fixed.items()}
        part["revision"] = task.shards.table(shard["file"])["revision"].fill_null(0).to_numpy()
        parts.append(part | {"row": np.arange(len(part["id"]), dtype=np.int32)})
    documents = stacked(parts)

    replaced = _replaced(documents)
    dropped = {"there is a later version": int(replaced.sum())}
    documents = rows_of(documents, ~replaced)

    distinct = np.unique(documents["id"], return_index=True)[1]
    dropped["the same document again"] = len(documents["id"]) - len(distinct)
    documents = rows_of(documents, distinct)

    rules = Restrictions(**restrictions)
    if rules.window_days is not None:
        dated = documents["day"] != UNDATED
        dropped["no date, under a window of days"] = int((~dated).sum())
        documents = rows_of(documents, dated)
        if not dated.any():
            raise InputError("A window of days needs dates, and no document has one: --date-field.")
    if rules.across_corpora and len(np.unique(documents["side"])) < 2:
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in dropped.items() if count)
        raise InputError(f"--against needs two sides, and one has no document left ({reasons}).")
    if rules.different_outlets and len(np.unique(documents["source_id"])) < 2:
        raise InputError(
            "--different-outlets needs two outlets, and all the documents have one source. "
            'Give them an "outlet" or a "url" field, or put each outlet in its own file.'
        )
    task.write("catalogue", tables.CATALOGUE, documents)
    return {"dropped": dropped}


def _replaced(documents: Columns) -> Flags:
    """The higher revision is the later version, and without revisions, that of the later file."""
    keys, key_of = np.unique(documents["key"], return_inverse=True)

    def highest(values: Ints) -> Ints:
        each = np.zeros(len(keys), dtype=np.int64)
        np.maximum.at(each, key_of, values)
        return each[key_of]

    file = documents["corpus"].astype(np.int64) << 32 | documents["input"]
    version = np.where(highest(documents["revision"] == 0), file, documents["revision"])
    replaced: Flags = (documents["key"] != 0) & (version < highest(version))
    return replaced
