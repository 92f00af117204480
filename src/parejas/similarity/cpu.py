"""Runs an exported network on the processor, with OpenVINO and without PyTorch."""

from typing import Self

import numpy as np
lazy import openvino as ov

from parejas.arrays import Flags, Floats, Ints
from parejas.similarity.models import EMBEDDINGS_FILE, NETWORK_FILE, Export

BATCH_TOKENS = 1024


def runtime_settings(threads: int) -> dict[str, object]:
    # Pinning would put the threads of every worker on the same cores.
    return {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}


def network_inputs(embeddings: Floats, ids: Ints, mask: Flags) -> tuple[Ints, Ints, Floats]:
    return ids, mask.astype(np.int64), embeddings[ids].astype(np.float32)


class Processor:
    note = ""

    def __init__(self, network: ov.CompiledModel, embeddings: Floats, held: object = None) -> None:
        """`held` is memory that the network reads, and does not keep alive."""
        self._request = network.create_infer_request()
        self._embeddings, self._held = embeddings, held

    @classmethod
    def of(cls, export: Export, threads: int) -> Self:
        # Mapped, not read, so that the workers of one machine share the weights.
        weights = np.memmap(export.folder / NETWORK_FILE, dtype=np.uint8, mode="c")
        network = ov.Core().import_model(
            ov.Tensor(weights, shared_memory=True), "CPU", runtime_settings(threads)
        )
        return cls(network, np.load(export.folder / EMBEDDINGS_FILE, mmap_mode="r"), weights)

    def rows(self, waiting: int, width: int) -> int:
        """A power of two. OpenVINO keeps kernels for each shape, at some 5 MB each."""
        return 1 << (min(waiting, max(1, BATCH_TOKENS // width)).bit_length() - 1)

    def run(self, ids: Ints, mask: Flags, with_states: bool) -> tuple[Floats, Floats]:
        states, vectors = self._request.infer(
            network_inputs(self._embeddings, ids, mask)
        ).to_tuple()
        return states, vectors
