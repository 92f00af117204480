"""From sentences to their vectors and token states."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from pathlib import Path

import numpy as np
from tokenizers import Encoding

from parejas.arrays import Floats, Ints, unit_rows
from parejas.similarity.models import Export
from parejas.similarity.network import Network, Runtime, Window, fastest_runtime, load_tokenizer

SENTENCES_AT_ONCE = 4096


@dataclass(frozen=True)
class Encoded:
    """What the model makes of one sentence."""

    vector: Floats  # of length one
    states: Floats  # a row for each token of the text, special and prompt tokens left out
    ends: Ints  # where each of those tokens ends in the text


class Tokeniser:
    """Turns sentences into windows that the model can take, and never drops a token."""

    def __init__(self, folder: Path, prompt: str, max_tokens: int) -> None:
        self._tokenizer = load_tokenizer(folder)
        self._prompt = prompt
        self._max_tokens = max_tokens

    def uncut(self, sentences: Sequence[str]) -> list[list[int]]:
        """Each sentence's ids, however many."""
        encodings = self._tokenizer.encode_batch_fast([self._prompt + own for own in sentences])
        return [encoding.ids for encoding in encodings]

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
    def __init__(self, export: Export, runtime: Runtime) -> None:
        self.export, self.runtime = export, runtime
        self._tokenise = Tokeniser(export.folder, export.prompt, export.max_tokens)
        self._network = Network(runtime, export.max_tokens, export.pad_id)

    def encode(self, sentences: Sequence[str]) -> Iterator[tuple[int, Encoded]]:
        """Yield each sentence's position and result, in whichever order is fastest."""
        for positions, texts in _by_length(sentences):
            for i, encoded in self._encode(texts):
                yield int(positions[i]), encoded

    def vectors(self, sentences: Sequence[str]) -> Floats:
        vectors = np.empty((len(sentences), self.export.dimensions), dtype=np.float32)
        for positions, texts in _by_length(sentences):
            inputs = self._tokenise.uncut(texts)
            fits = np.array([0 < len(ids) <= self.export.max_tokens for ids in inputs])
            whole, others = positions[fits], positions[~fits]
            for batch, _, own in self._network.batches(list(compress(inputs, fits)), False):
                vectors[whole[batch]] = unit_rows(own)
            for i, encoded in self._encode(list(compress(texts, ~fits))):
                vectors[others[i]] = encoded.vector
        return vectors

    def _encode(self, sentences: Sequence[str]) -> Iterator[tuple[int, Encoded]]:
        tokenised = [self._tokenise(sentence) for sentence in sentences]
        windows = [window for own, _ in tokenised for window in own]
        owners = [i for i, (own, _) in enumerate(tokenised) for _ in own]
        waiting: dict[int, dict[int, tuple[Floats, Floats]]] = {}
        for position, states, vector in self._network.infer(windows):
            owner = owners[position]
            own, ends = tokenised[owner]
            waiting.setdefault(owner, {})[position] = states, vector
            if len(waiting[owner]) == len(own):
                parts = [part for _, part in sorted(waiting.pop(owner).items())]
                mean = np.sum([vector * len(states) for states, vector in parts], axis=0)
                joined = np.concatenate([states for states, _ in parts])
                yield owner, Encoded(unit_rows(mean), joined, ends)


def _by_length(sentences: Sequence[str]) -> Iterator[tuple[Ints, list[str]]]:
    order = np.argsort([-len(sentence) for sentence in sentences], kind="stable")
    for start in range(0, len(order), SENTENCES_AT_ONCE):
        positions = order[start : start + SENTENCES_AT_ONCE]
        yield positions, [sentences[position] for position in positions.tolist()]


@lru_cache(maxsize=4)
def load_encoder(export: Export, threads: int) -> Encoder:
    """Each model is loaded once in a process."""
    return Encoder(export, fastest_runtime(export, threads))
