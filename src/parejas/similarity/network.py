"""Runs an exported network on the CPU, without PyTorch."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import openvino as ov
from tokenizers import Tokenizer

from parejas.arrays import Flags, Floats, Ints, groups_of
from parejas.similarity.models import EMBEDDINGS_FILE, NETWORK_FILE, TOKENIZER_FILE, Export

BATCH_TOKENS = 512
# The runtime builds kernels for each batch shape and keeps them, at some 5 MB each, so shapes must
# be few. Padding depends on the sentence alone, which makes its result the same in every batch.
PAD_TO, PAD_PHRASES_TO = 8, 2


@dataclass(frozen=True)
class Window:
    """One input to the model: all of a text, or a part of a long one."""

    ids: list[int]
    text: slice  # the ids whose states are wanted


def runtime_settings(threads: int) -> dict[str, object]:
    # Pinning would put the threads of every worker on the same cores.
    return {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}


def network_inputs(embeddings: Floats, ids: Ints, mask: Flags) -> tuple[Ints, Ints, Floats]:
    return ids, mask.astype(np.int64), embeddings[ids].astype(np.float32)


def load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer: Tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class Network:
    def __init__(self, export: Export, threads: int) -> None:
        self._export = export
        # Mapped, not read, so that the workers of one machine share the weights.
        self._embeddings = np.load(export.folder / EMBEDDINGS_FILE, mmap_mode="r")
        self._weights = np.memmap(export.folder / NETWORK_FILE, dtype=np.uint8, mode="c")
        network = ov.Core().import_model(
            ov.Tensor(self._weights, shared_memory=True), "CPU", runtime_settings(threads)
        )
        self._request = network.create_infer_request()
        self._busy = threading.Lock()  # A request serves one caller at a time.

    def infer(self, windows: Sequence[Window]) -> Iterator[tuple[int, Floats, Floats]]:
        """Yield each window's position, token states and vector, in whichever order is fastest."""
        lengths = np.array([len(window.ids) for window in windows])
        steps = np.where(lengths < PAD_TO, PAD_PHRASES_TO, PAD_TO)
        widths = np.minimum(-(-lengths // steps) * steps, self._export.max_tokens)
        for group in reversed(groups_of(widths)):
            width = int(widths[group[0]])
            while len(group):
                fit = min(len(group), max(1, BATCH_TOKENS // width))
                rows = 1 << (fit.bit_length() - 1)
                batch, group = group[:rows].tolist(), group[rows:]
                ids = np.full((rows, width), self._export.pad_id, dtype=np.int64)
                mask = np.arange(width) < lengths[batch, None]
                ids[mask] = [token for i in batch for token in windows[i].ids]
                inputs = network_inputs(self._embeddings, ids, mask)
                with self._busy:
                    states, vectors = self._request.infer(inputs).to_tuple()
                for row, i in enumerate(batch):
                    yield i, states[row, windows[i].text], vectors[row]
