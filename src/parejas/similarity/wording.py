"""Differences of wording, which need no model. Each is 0 for identical sentences."""

from math import fsum
from typing import NamedTuple

import numpy as np

from parejas.arrays import Ints
from parejas.similarity.words import folded_words, shipped_idf

WORDING = ("trigrams", "words", "numbers", "length")


class Wording(NamedTuple):
    text: str
    words: frozenset[str]
    weight: float  # the IDF of all its words
    numbers: frozenset[str]
    trigrams: Ints

    @classmethod
    def of(cls, text: str) -> Wording:
        words = folded_words(text) or [text]
        distinct = frozenset(words)
        letters = np.frombuffer(f" {' '.join(words)} ".encode("utf-32-le"), "<u4").astype(np.int64)
        return cls(
            text=text,
            words=distinct,
            weight=_weight(distinct),
            numbers=frozenset(word for word in distinct if word[:1].isdigit()),
            trigrams=np.unique(letters[:-2] << 42 | letters[1:-1] << 21 | letters[2:]),
        )


def compare_wording(a: Wording, b: Wording) -> tuple[float, ...]:
    """The values of `WORDING`."""
    shared = len(np.intersect1d(a.trigrams, b.trigrams, assume_unique=True))
    changed = min(len(a.numbers - b.numbers), len(b.numbers - a.numbers))
    return (
        1 - 2 * shared / max(1, len(a.trigrams) + len(b.trigrams)),
        1 - shared_words(a, b),
        changed / max(1, min(len(a.numbers), len(b.numbers))),
        1 - min(len(a.text), len(b.text)) / max(len(a.text), len(b.text)),
    )


def shared_words(a: Wording, b: Wording) -> float:
    return _weight(a.words & b.words) / max(a.weight, b.weight)


def _weight(words: frozenset[str]) -> float:
    return fsum(map(shipped_idf().__getitem__, words))
