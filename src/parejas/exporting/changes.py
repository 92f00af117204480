"""What a run's pairs have gained and lost since an increment."""

import numpy as np
import pyarrow as pa

from parejas.arrays import Flags, Ints
from parejas.errors import InputError
from parejas.ids import as_hex
from parejas.stages.finished import FinishedRun, ids_in
from parejas.store import tables


class Changes:
    def __init__(self, run: FinishedRun, since: int) -> None:
        if since > run.increment:
            raise InputError(f"{run.folder} has no increment {since}. Its last is {run.increment}.")
        history = run.shards.columns(run.file("history"))
        then = (history["added"] <= since) & (since < history["ended"])
        now = history["ended"] == tables.OPEN
        self._same = history["id"][now & np.isin(history["row"], history["row"][then])]
        self._gone: Ints = np.setdiff1d(history["id"][then], self._same)

    def are_new(self, pairs: pa.Table) -> Flags:
        """Or have another score, or show other documents."""
        return ~np.isin(ids_in(pairs, "pair_id"), self._same)

    def withdrawn(self, written: pa.Table) -> pa.Table:
        """The pairs whose old rows no longer hold, and that `written` does not replace."""
        ids = np.setdiff1d(self._gone, ids_in(written, "pair_id"))
        return pa.table({"pair_id": pa.array(as_hex(ids), pa.string())})
