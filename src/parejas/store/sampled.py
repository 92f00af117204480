"""The sentences that `parejas sample` has drawn from a run. Training exports leave them out."""

from compression import zstd

import numpy as np

from parejas.arrays import Ints
from parejas.store.run import RunFolder
from parejas.store.spares import packed, read_either, write_both

FILE = "sampled.zst"


def sampled_sentences(run: RunFolder) -> Ints:
    ids = read_either(run.state, FILE, lambda data: np.frombuffer(zstd.decompress(data), "<u8"))
    return np.empty(0, dtype=np.uint64) if ids is None else ids


def keep_sampled(run: RunFolder, sentences: Ints) -> None:
    """The caller holds the run's lock for reading, which only one process has at a time."""
    ids = np.union1d(sampled_sentences(run), sentences).astype("<u8")
    write_both(run.state, FILE, packed(ids.tobytes()))
