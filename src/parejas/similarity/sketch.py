"""The sketch: a sentence embedding that costs a table look-up for each word."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
lazy from scipy.sparse import csr_array

from parejas.arrays import Floats, Ints, rank_in_run, unit_rows
from parejas.ids import text_id
from parejas.similarity.words import WEIGHTS

TABLE_FILE = WEIGHTS / "sketch.npz"
STEM = 7  # Words that share this many first letters share a row, which merges most inflections.
UNSEEN_ROWS = 16_384
KEY_WORDS = 16
KEY_DIMENSIONS = 64


@dataclass(frozen=True)
class WordTable:
    """A vector for each stem, distilled from the model by `training/fit_sketch.py`.

    A stem that is not listed, often a name, gets a pseudo-random row by its hash. It then matches
    itself and nothing else.
    """

    stems: dict[str, int]
    vectors: Floats  # of length one, principal components first
    idf: Floats
    whitening: Floats

    @classmethod
    def load(cls, path: Path) -> WordTable:
        with np.load(path) as saved:
            stems = saved["stems"].tobytes().decode().split("\n")
            # A bit generator's stream, unlike a distribution's, is the same in every NumPy.
            bits = np.random.PCG64(0).random_raw((UNSEEN_ROWS, saved["whitening"].shape[0]))
            return cls(
                stems={stem: row for row, stem in enumerate(stems)},
                vectors=unit_rows(
                    np.vstack([saved["vectors"], (bits % 2).astype(np.int8) * 2 - 1])
                ),
                idf=np.append(saved["idf"], [saved["idf"].max()] * UNSEEN_ROWS).astype(np.float32),
                whitening=saved["whitening"],
            )

    def bags(self, sentences: Sequence[list[str]]) -> csr_array:
        """For each list of folded words, a sparse row with the IDF of each of its stems."""
        words = list(itertools.chain.from_iterable(sentences))
        rows = {word: self.row(word) for word in set(words)}
        columns = np.fromiter(map(rows.__getitem__, words), dtype=np.int32, count=len(words))
        starts = np.cumsum([0, *map(len, sentences)])
        bags = csr_array((self.idf[columns], columns, starts), (len(sentences), len(self.idf)))
        bags.sum_duplicates()
        bags.data = self.idf[bags.indices]
        return bags

    def sketches(self, bags: csr_array) -> Floats:
        # Full IDF weights would let one rare word decide, and an unseen one says least of all.
        weights = bags.power(0.4)
        weights.data[bags.indices >= len(self.stems)] *= 0.6
        return unit_rows(weights @ self.vectors @ self.whitening)

    def key_words(self, bags: csr_array) -> Ints:
        """The rows of each sentence's rarest stems, padded with -1."""
        owners = np.repeat(np.arange(bags.shape[0]), np.diff(bags.indptr))
        rows = bags.indices[np.lexsort((-bags.data, owners))]
        rank = rank_in_run(owners)
        kept = rank < KEY_WORDS
        keys = np.full((bags.shape[0], KEY_WORDS), -1, dtype=np.int32)
        keys[owners[kept], rank[kept]] = rows[kept]
        return keys

    def matched(self, keys1: Ints, keys2: Ints) -> Floats:
        """The scorer's alignment in miniature: for each pair, the worse and the better side."""
        vectors, idf = self._for_key_words
        sides = np.empty((len(keys1), 2), dtype=np.float32)
        for start in range(0, len(keys1), 128):  # Few enough to stay in the processor's cache.
            block = slice(start, start + 128)
            one, two = keys1[block], keys2[block]
            cosines = vectors.take(one, axis=0) @ vectors.take(two, axis=0).transpose(0, 2, 1)
            # NumPy reduces a leading axis many times faster than a short last one.
            for side, (keys, axes) in enumerate(((one, (2, 0, 1)), (two, (1, 0, 2)))):
                best, weights = cosines.transpose(axes).copy().max(0), idf.take(keys)
                sides[block, side] = (best * weights).sum(1) / np.maximum(weights.sum(1), 1e-9)
        return np.sort(sides, axis=1)

    @cached_property
    def _for_key_words(self) -> tuple[Floats, Floats]:
        """Short vectors and their weights, with zeros in the last row for the padding."""
        vectors = unit_rows(self.vectors[:, :KEY_DIMENSIONS])
        return np.pad(vectors, ((0, 1), (0, 0))), np.pad(self.idf, (0, 1))

    def row(self, word: str) -> int:
        row = self.stems.get(stem := word[:STEM])
        return len(self.stems) + text_id(stem) % UNSEEN_ROWS if row is None else row


@cache
def shipped_table() -> WordTable:
    return WordTable.load(TABLE_FILE)
