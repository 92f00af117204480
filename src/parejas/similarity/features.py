"""What the scorer measures in a pair. Every feature is a difference: 0 for identical sentences."""

from collections.abc import Iterator, Sequence
from math import fsum
from typing import NamedTuple

import numpy as np

from parejas.arrays import Floats, Ints
from parejas.similarity.alignment import unmatched, word_states
from parejas.similarity.encoder import Encoder
from parejas.similarity.words import folded_words, shipped_idf

FEATURES = ("cosine", "better_side", "worse_side", "trigrams", "words", "numbers", "length")


class Analysed(NamedTuple):
    """All that the features need from one sentence."""

    text: str
    vector: Floats
    states: Ints
    weights: Floats
    words: frozenset[str]
    numbers: frozenset[str]
    trigrams: Ints


def analyse(encoder: Encoder, sentences: Sequence[str]) -> Iterator[tuple[int, Analysed]]:
    """Yield each sentence's position and analysis, in the encoder's order."""
    idf = shipped_idf()
    for position, encoded in encoder.encode(sentences):
        text = sentences[position]
        words = folded_words(text) or [text]
        weights = np.array([idf[word] for word in words], dtype=np.float32)
        letters = np.frombuffer(f" {' '.join(words)} ".encode("utf-32-le"), "<u4").astype(np.int64)
        yield (
            position,
            Analysed(
                text=text,
                vector=encoded.vector,
                states=word_states(text, encoded),
                weights=weights / weights.sum(),
                words=frozenset(words),
                numbers=frozenset(word for word in words if word[0].isdigit()),
                trigrams=np.unique(letters[:-2] << 42 | letters[1:-1] << 21 | letters[2:]),
            ),
        )


def compare(a: Analysed, b: Analysed) -> tuple[float, ...]:
    """The values of `FEATURES`."""
    if a.text > b.text:  # Rounding would otherwise depend on the order.
        a, b = b, a
    shared = len(np.intersect1d(a.trigrams, b.trigrams, assume_unique=True))
    changed = min(len(a.numbers - b.numbers), len(b.numbers - a.numbers))
    return (
        1 - float(a.vector @ b.vector),
        *unmatched(a.states, a.weights, b.states, b.weights),
        1 - 2 * shared / (len(a.trigrams) + len(b.trigrams)),
        max(_missing(a.words, b.words), _missing(b.words, a.words)),
        changed / max(1, min(len(a.numbers), len(b.numbers))),
        1 - min(len(a.text), len(b.text)) / max(len(a.text), len(b.text)),
    )


def _missing(words: frozenset[str], others: frozenset[str]) -> float:
    weight = shipped_idf().__getitem__
    return fsum(map(weight, words - others)) / fsum(map(weight, words))
