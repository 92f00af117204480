"""From sentences to their vectors and token states."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Encoding

from parejas.arrays import Floats, Ints, unit_rows
from parejas.similarity.models import Export
from parejas.similarity.network import Network, Window, load_tokenizer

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
        self._network = Network(export, threads)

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
        for position, states, vector in self._network.infer(windows):
            owner = owners[position]
            own, ends = tokenised[owner]
            waiting.setdefault(owner, {})[position] = states, vector
            if len(waiting[owner]) == len(own):
                parts = [part for _, part in sorted(waiting.pop(owner).items())]
                mean = np.sum([vector * len(states) for states, vector in parts], axis=0)
                joined = np.concatenate([states for states, _ in parts])
                yield owner, Encoded(unit_rows(mean), joined, ends)


@lru_cache(maxsize=4)
def load_encoder(export: Export, threads: int) -> Encoder:
    """Each model is loaded once in a process."""
    return Encoder(export, threads)
