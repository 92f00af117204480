"""A forecast of a pair's score, from the sketch's word vectors, at a small cost.

It is the scorer's alignment in small. Each word gets its best match in the other sentence, alone
and with its neighbours, and a tiny network sums those up. It aims high: nine scores in ten fall
below it, since a pair that it underrates is lost.
"""

import struct
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from parejas.arrays import Floats, Ints
from parejas.similarity.calibration import pulled_down
from parejas.similarity.conflicts.detection import SURE, find_conflicts
from parejas.similarity.conflicts.tokens import tokens
from parejas.similarity.sketch import shipped_table
from parejas.similarity.words import WEIGHTS, folded_words, remembered, shipped_idf, shipped_names

WEIGHTS_FILE = WEIGHTS / "forecast.npz"
MAX_WORDS = 64
BLOCK = 64  # Few enough pairs to stay in the processor's cache.
CONFLICT = 0.3  # The usual strength of a sure one, in a pair that scores near 3.
SIGNS = ("match", "match in a run", "match before", "match after", "rarity", "name", "number")


def forecasts(sentences: Sequence[str], pairs: Ints, clues: Floats) -> Floats:
    """`pairs` has positions in `sentences`, and `clues` is from `mining.promise`."""
    scores = np.empty(len(pairs), dtype=np.float32)
    for rows, signs, shares in word_signs(sentences, pairs):
        scores[rows] = network(_weights(), signs, shares, clues[rows].astype(np.float32), np)
    return scores


def after_conflicts(sentences: Sequence[str], pairs: Ints, scores: Floats) -> Floats:
    """Lower forecasts for the pairs that have a sure conflict. It takes a millisecond for each."""
    sure = np.zeros(len(pairs))
    for row, pair in enumerate(pairs.tolist()):
        one, two = sorted(sentences[position] for position in pair)
        unrelated = np.zeros((len(tokens(one)), len(tokens(two))))
        sure[row] = max(find_conflicts(one, two, unrelated, 1)[: len(SURE)])
    return pulled_down(scores, CONFLICT * sure)


def word_signs(sentences: Sequence[str], pairs: Ints) -> Iterator[tuple[Ints, Floats, Floats]]:
    """Rows of `pairs`. By side, pair and word: the values of `SIGNS`, and a share of the IDF."""
    words = [folded_words(sentence)[:MAX_WORDS] for sentence in sentences]
    lengths = np.array(list(map(len, words)), dtype=int)
    facts = np.zeros((len(sentences), MAX_WORDS, 4), dtype=np.float32)
    packed = b"".join(map(_facts, chain.from_iterable(words)))
    facts[np.arange(MAX_WORDS) < lengths[:, None]] = np.frombuffer(packed, "f").reshape(-1, 4)
    vectors, longest = shipped_table().vectors, lengths[pairs].max(axis=1).clip(1)
    order = np.argsort(longest, kind="stable")
    for rows in np.array_split(order, range(BLOCK, len(order), BLOCK)) if len(order) else ():
        own = facts[pairs[rows].T, : longest[rows[-1]]]
        real, (one, two) = own[..., 1] > 0, vectors.take(own[..., 0].astype(np.int32), axis=0)
        cosines = one @ two.transpose(0, 2, 1)
        cosines *= (unpadded := real[0, :, :, None] & real[1, :, None, :])
        runs = 2 * cosines
        runs[:, 1:, 1:] += cosines[:, :-1, :-1]
        runs[:, :-1, :-1] += cosines[:, 1:, 1:]
        signs = np.zeros((*real.shape, len(SIGNS)), dtype=np.float32)
        for column, matrix in enumerate((cosines, runs * unpadded / 4)):
            signs[..., column] = np.stack([matrix.max(axis=2), matrix.max(axis=1)]).clip(0)
        signs[:, :, 1:, 2], signs[:, :, :-1, 3] = signs[:, :, :-1, 0], signs[:, :, 1:, 0]
        signs[..., 4:] = own[..., 1:]
        yield rows, signs, own[..., 1] / own[..., 1].sum(axis=2, keepdims=True).clip(1e-9)


@remembered
def _facts(word: str) -> bytes:
    """Its row in the table of vectors, its IDF, and whether it is a name or a number."""
    idf, name = shipped_idf(), word in shipped_names() or word not in shipped_idf()
    return struct.pack("4f", shipped_table().row(word), idf[word] / 8, name, word[0].isdigit())


def network(weights: Mapping[str, Any], signs: Any, shares: Any, clues: Any, arrays: Any) -> Any:
    """`arrays` is NumPy, or PyTorch in training."""

    def layer(name: str, values: Any) -> Any:
        return values @ weights[name] + weights[f"{name} bias"]

    words = layer("word", 2 * signs - 1).clip(min=0) * (shares > 0)[..., None]
    usual, most = 3 * (shares[:, :, None] @ words)[:, :, 0], arrays.amax(words, 2)
    sides = (layer("usual", usual) + layer("most", most)).clip(min=0)
    pair = layer("higher", arrays.amax(sides, 0)) + layer("lower", arrays.amin(sides, 0))
    return layer("score", (pair + layer("clues", clues)).clip(min=0))[:, 0]


@cache
def _weights() -> dict[str, Floats]:
    with np.load(WEIGHTS_FILE) as saved:
        return dict(saved)
