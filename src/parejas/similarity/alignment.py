"""Alignment: how well each word of a sentence is matched by a word of the other."""

import itertools
from collections.abc import Sequence

import numpy as np

from parejas.arrays import Floats, Ints, to_int8, unit_rows
from parejas.similarity.encoder import Encoded, Encoder
from parejas.similarity.words import WORD


def word_states(sentence: str, encoded: Encoded) -> Ints:
    """A row for each word: the direction of the sum of its tokens' states.

    A sentence without words, such as an emoji, is one word.
    """
    spans = np.array([word.span() for word in WORD.finditer(sentence)] or [(0, len(sentence))])
    # From the first token that reaches into the word to the first that reaches its end. One token
    # may cover two words, as in "S.A".
    last = len(encoded.ends) - 1
    first = np.minimum(np.searchsorted(encoded.ends, spans[:, 0], side="right"), last)
    final = np.minimum(np.searchsorted(encoded.ends, spans[:, 1]), last)
    sums, longer = encoded.states[first], np.arange(len(first))
    for step in range(1, int((final - first).max()) + 1):
        longer = longer[first[longer] + step <= final[longer]]
        sums[longer] += encoded.states[first[longer] + step]
    return to_int8(sums)


def unmatched(cosines: Floats, weights1: Floats, weights2: Floats) -> tuple[float, float]:
    """The weighted distance from words to their best matches, for each side, smaller first.

    Each side's weights add up to one.
    """
    one, two = 1 - float(cosines.max(1) @ weights1), 1 - float(cosines.max(0) @ weights2)
    return min(one, two), max(one, two)


def spread_of(encoder: Encoder, unrelated: Sequence[str]) -> tuple[float, float]:
    """How far apart a model puts unrelated sentences, by cosine and by alignment."""
    vectors, words = [], []
    for position, encoded in encoder.encode(unrelated):
        states = unit_rows(word_states(unrelated[position], encoded))
        vectors.append(encoded.vector)
        words.append((states, np.full(len(states), 1 / len(states))))
    by_cosine = np.mean([1 - a @ b for a, b in itertools.combinations(vectors, 2)])
    couples = itertools.combinations(words, 2)
    by_alignment = np.mean([unmatched(a @ b.T, wa, wb) for (a, wa), (b, wb) in couples])
    return float(by_cosine), float(by_alignment)
