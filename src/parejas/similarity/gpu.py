"""Runs a model's original on a GPU, in half precision, in batches that fit its memory."""

import os

import numpy as np
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from parejas.arrays import Flags, Floats, Ints
from parejas.similarity.models import Export
from parejas.similarity.originals import load_original

BATCH_TOKENS = 65_536  # More is no faster.


def chosen_device() -> torch.device:
    """A machine's workers spread over its cards."""
    if not torch.cuda.is_available():
        raise RuntimeError("this build of PyTorch cannot use it")
    return torch.device("cuda", os.getpid() % torch.cuda.device_count())


class Card:
    def __init__(self, export: Export, judge: bool, device: torch.device) -> None:
        network = load_original(export.model, judge, export.revision).network
        with torch.no_grad():
            self._embeddings = network.embeddings().to(device, torch.float16)
        self._network = network.eval().to(device, torch.float16)
        self._tokens = BATCH_TOKENS
        self.note = f"Ran {export.model} on {device.type}, in half precision"

    def rows(self, waiting: int, width: int) -> int:
        return min(waiting, max(1, self._tokens // width))

    def run(self, ids: Ints, mask: Flags, with_states: bool) -> tuple[Floats, Floats]:
        try:
            return self._run(ids, mask, with_states)
        except torch.OutOfMemoryError:
            if len(ids) == 1:
                raise
        # Outside the handler, whose traceback still holds the failed batch's memory.
        self._tokens = min(self._tokens, ids.size // 2)
        halves = zip(np.array_split(ids, 2), np.array_split(mask, 2), strict=True)
        states, vectors = zip(*(self.run(*half, with_states) for half in halves), strict=True)
        return np.concatenate(states), np.concatenate(vectors)

    @torch.inference_mode()
    def _run(self, ids: Ints, mask: Flags, with_states: bool) -> tuple[Floats, Floats]:
        tokens, real = (torch.from_numpy(own).to(self._embeddings.device) for own in (ids, mask))
        # The cuDNN kernel is built anew for each shape, which takes longer than running it.
        with sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
            states, vectors = self._network(tokens, real.long(), self._embeddings[tokens])
        wanted = states if with_states else states[:, :0]
        return wanted.float().cpu().numpy(), vectors.float().cpu().numpy()
