"""A network's inputs in batches, and the choice of what runs them."""

import itertools
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
from tokenizers import Tokenizer

from parejas.arrays import Flags, Floats, Ints, groups_of, unit_rows
from parejas.errors import InputError
from parejas.similarity.cards import card_memories
from parejas.similarity.cpu import Processor
from parejas.similarity.models import FINGERPRINT_SENTENCE, TOKENIZER_FILE, Export

# Padding depends on the sentence alone, which makes its result the same in every batch.
PAD_TO, PAD_PHRASES_TO = 8, 2
HALF_PRECISION_ERROR = 0.005


class Runtime(Protocol):
    note: str  # for the report, unless it is simply the processor

    def rows(self, waiting: int, width: int) -> int:
        """How many inputs of this width the next batch takes."""

    def run(self, ids: Ints, mask: Flags, with_states: bool) -> tuple[Floats, Floats]:
        """The token states and the vectors of a batch."""


@dataclass(frozen=True)
class Window:
    """One input to the model: all of a text, or a part of a long one."""

    ids: list[int]
    text: slice  # the ids whose states are wanted


@lru_cache(maxsize=4)
def load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer: Tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class Network:
    def __init__(self, runtime: Runtime, max_tokens: int, pad_id: int) -> None:
        self.runtime, self._max_tokens, self._pad_id = runtime, max_tokens, pad_id
        self._busy = threading.Lock()  # A runtime serves one caller at a time.

    def infer(self, windows: Sequence[Window]) -> Iterator[tuple[int, Floats, Floats]]:
        """Yield each window's position, token states and vector, in whichever order is fastest."""
        for batch, states, vectors in self.batches([window.ids for window in windows], True):
            for row, i in enumerate(batch.tolist()):
                yield i, states[row, windows[i].text], vectors[row]

    def batches(
        self, inputs: Sequence[list[int]], with_states: bool
    ) -> Iterator[tuple[Ints, Floats, Floats]]:
        """Yield positions in `inputs`, with their padded token states and their vectors."""
        lengths = np.array(list(map(len, inputs)), dtype=int)
        steps = np.where(lengths < PAD_TO, PAD_PHRASES_TO, PAD_TO)
        widths = np.minimum(-(-lengths // steps) * steps, self._max_tokens)
        for group in reversed(groups_of(widths)):
            width = int(widths[group[0]])
            while len(group):
                batch, group = np.split(group, [self.runtime.rows(len(group), width)])
                ids = np.full((len(batch), width), self._pad_id, dtype=np.int64)
                mask = np.arange(width) < lengths[batch, None]
                tokens = itertools.chain.from_iterable(map(inputs.__getitem__, batch.tolist()))
                ids[mask] = np.fromiter(tokens, dtype=np.int64)
                with self._busy:
                    states, vectors = self.runtime.run(ids, mask, with_states)
                yield batch, states, vectors


def fastest_runtime(export: Export, threads: int, judge: bool = False) -> Runtime:
    """A GPU, if there is one and it gives the right answer."""
    note = ""
    if card_memories():
        from parejas.similarity.gpu import Card, chosen_device

        try:
            return checked(Card(export, judge, chosen_device()), export, judge)
        except (RuntimeError, InputError) as error:  # Too old a card, or too full a one.
            note = f"Ran {export.model} on the processor, and not on the GPU: {error}"
    processor = Processor.of(export, threads)
    processor.note = note.partition("\n")[0]
    return processor


def checked(runtime: Runtime, export: Export, judge: bool) -> Runtime:
    """Some models overflow in half precision."""
    text = export.prompt + FINGERPRINT_SENTENCE
    ids = np.array([load_tokenizer(export.folder).encode(text, text if judge else None).ids])
    start = unit_rows(runtime.run(ids, ids >= 0, False)[1])[0, : len(export.fingerprint)]
    if not np.allclose(start, export.fingerprint, atol=HALF_PRECISION_ERROR):
        raise RuntimeError("its answers in half precision are wrong")
    return runtime
