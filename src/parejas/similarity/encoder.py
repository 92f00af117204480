"""Runs an exported model on the CPU, without PyTorch."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import openvino as ov
from tokenizers import Encoding, Tokenizer

from parejas.arrays import Flags, Floats, Ints, groups_of, unit_rows
from parejas.similarity.models import EMBEDDINGS_FILE, NETWORK_FILE, TOKENIZER_FILE, Export

BATCH_TOKENS = 512
# The runtime builds kernels for each batch shape and keeps them, at some 5 MB each, so shapes must
# be few. Padding depends on the sentence alone, which makes its result the same in every batch.
PAD_TO = 8
SENTENCES_AT_ONCE = 4096


@dataclass(frozen=True)
class Encoded:
    """What the model makes of one sentence."""

    vector: Floats  # of length one
    states: Floats  # a row for each token of the text, special and prompt tokens left out
    ends: Ints  # where each of those tokens ends in the text


@dataclass(frozen=True)
class Window:
    """One input to the model: all of a sentence, or a part of a long one."""

    ids: list[int]
    text: slice  # which of the ids come from the sentence


def runtime_settings(threads: int) -> dict[str, object]:
    # Pinning would put the threads of every worker on the same cores.
    return {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}


def network_inputs(embeddings: Floats, ids: Ints, mask: Flags) -> tuple[Ints, Ints, Floats]:
    return ids, mask.astype(np.int64), embeddings[ids].astype(np.float32)


class Tokeniser:
    """Turns sentences into windows that the model can take, and never drops a token."""

    def __init__(self, folder: Path, prompt: str, max_tokens: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._prompt = prompt
        self._max_tokens = max_tokens

    def __call__(self, sentence: str) -> tuple[list[Window], Ints]:
        """The sentence's windows, and where each of its tokens ends."""
        tokens: Encoding = self._tokenizer.encode(self._prompt + sentence)
        ids = tokens.ids
        # Special tokens have empty offsets, so only the sentence's own tokens end past the prompt.
        ends = np.array([end for _, end in tokens.offsets], dtype=np.int64) - len(self._prompt)
        own = np.flatnonzero(ends > 0)
        if not len(own):  # The tokenizer knows none of its characters.
            ids = ids or [0]
            return [Window(ids, slice(0, len(ids)))], np.ones(len(ids), dtype=np.int64)
        start, stop = int(own[0]), int(own[-1]) + 1
        head, body, tail = ids[:start], ids[start:stop], ids[stop:]
        count = -(-len(body) // (self._max_tokens - len(head) - len(tail)))
        size = -(-len(body) // count)
        parts = [body[i : i + size] for i in range(0, len(body), size)]
        windows = [Window(head + part + tail, slice(start, start + len(part))) for part in parts]
        return windows, ends[start:stop]


class Encoder:
    def __init__(self, export: Export, threads: int) -> None:
        self.export = export
        self._tokenise = Tokeniser(export.folder, export.prompt, export.max_tokens)
        # Mapped, not read, so that the workers of one machine share the weights.
        self._embeddings = np.load(export.folder / EMBEDDINGS_FILE, mmap_mode="r")
        self._weights = np.memmap(export.folder / NETWORK_FILE, dtype=np.uint8, mode="c")
        network = ov.Core().import_model(
            ov.Tensor(self._weights, shared_memory=True), "CPU", runtime_settings(threads)
        )
        self._request = network.create_infer_request()
        self._busy = threading.Lock()  # A request serves one caller at a time.

    def encode(self, sentences: Sequence[str]) -> Iterator[tuple[int, Encoded]]:
        """Yield each sentence's position and result, in whichever order is fastest."""
        by_length = sorted(range(len(sentences)), key=lambda i: -len(sentences[i]))
        for start in range(0, len(by_length), SENTENCES_AT_ONCE):
            positions = by_length[start : start + SENTENCES_AT_ONCE]
            for i, encoded in self._encode([sentences[position] for position in positions]):
                yield positions[i], encoded

    def vectors(self, sentences: Sequence[str]) -> Floats:
        vectors = np.empty((len(sentences), self.export.dimensions), dtype=np.float32)
        for position, encoded in self.encode(sentences):
            vectors[position] = encoded.vector
        return vectors

    def _encode(self, sentences: Sequence[str]) -> Iterator[tuple[int, Encoded]]:
        tokenised = [self._tokenise(sentence) for sentence in sentences]
        windows = [window for own, _ in tokenised for window in own]
        owners = [i for i, (own, _) in enumerate(tokenised) for _ in own]
        waiting: dict[int, dict[int, tuple[Floats, Floats]]] = {}
        for position, states, vector in self._infer(windows):
            owner = owners[position]
            own, ends = tokenised[owner]
            waiting.setdefault(owner, {})[position] = states, vector
            if len(waiting[owner]) == len(own):
                parts = [part for _, part in sorted(waiting.pop(owner).items())]
                mean = np.sum([vector * len(states) for states, vector in parts], axis=0)
                joined = np.concatenate([states for states, _ in parts])
                yield owner, Encoded(unit_rows(mean), joined, ends)

    def _infer(self, windows: Sequence[Window]) -> Iterator[tuple[int, Floats, Floats]]:
        lengths = np.array([len(window.ids) for window in windows])
        widths = np.minimum(-(-lengths // PAD_TO) * PAD_TO, self.export.max_tokens)
        for group in reversed(groups_of(widths)):
            width = int(widths[group[0]])
            while len(group):
                fit = min(len(group), max(1, BATCH_TOKENS // width))
                rows = 1 << (fit.bit_length() - 1)
                batch, group = group[:rows].tolist(), group[rows:]
                ids = np.full((rows, width), self.export.pad_id, dtype=np.int64)
                mask = np.arange(width) < lengths[batch, None]
                ids[mask] = [token for i in batch for token in windows[i].ids]
                inputs = network_inputs(self._embeddings, ids, mask)
                with self._busy:
                    states, vectors = self._request.infer(inputs).to_tuple()
                for row, i in enumerate(batch):
                    yield i, states[row, windows[i].text], vectors[row]


@lru_cache(maxsize=1)
def load_encoder(export: Export, threads: int) -> Encoder:
    """The encoder of this process, loaded once."""
    return Encoder(export, threads)
