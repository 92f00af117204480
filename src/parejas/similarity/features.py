"""What one model measures in pairs. Each sentence is encoded once, however many pairs it is in."""

import pickle
import tempfile
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parejas.arrays import Columns, Floats, Ints, unit_rows
from parejas.similarity.alignment import unmatched, word_states
from parejas.similarity.conflicts.detection import CONFLICTS, find_conflicts
from parejas.similarity.encoder import Encoded, Encoder
from parejas.similarity.wording import WORDING, Wording, compare_wording
from parejas.similarity.words import folded_words, shipped_idf

MEANING = ("cosine", "better_side", "worse_side")
# Conflicts fade out as sentences near this share of what unrelated ones leave unmatched.
UNLIKE = 0.42
# An analysis takes about 15 kB. Past this many bytes they wait in a temporary file.
IN_MEMORY = 16 << 20
RECALLED = 1024


class Analysed(NamedTuple):
    """All that the features need from one sentence."""

    wording: Wording
    vector: Floats
    states: NDArray[Any]  # int8 while it is stored
    weights: Floats

    @classmethod
    def of(cls, text: str, encoded: Encoded) -> Analysed:
        idf = shipped_idf()
        weights = np.array([idf[word] for word in folded_words(text)] or [1], dtype=np.float32)
        states = word_states(text, encoded)
        return cls(Wording.of(text), encoded.vector, states, weights / weights.sum())


def compare(a: Analysed, b: Analysed, spread: float) -> tuple[float, ...]:
    """The values of `MEANING`, `WORDING` and `CONFLICTS`, which are 0 for identical sentences."""
    if a.wording.text > b.wording.text:  # Rounding would otherwise depend on the order.
        a, b = b, a
    cosines = a.states @ b.states.T
    better, worse = unmatched(cosines, a.weights, b.weights)
    alike = min(1, 1 - (better + worse) / 2 / spread / UNLIKE)
    return (
        1 - float(a.vector @ b.vector),
        better,
        worse,
        *compare_wording(a.wording, b.wording),
        *find_conflicts(a.wording.text, b.wording.text, cosines, alike),
    )


def model_features(
    encoder: Encoder, sentences: Sequence[str], pairs: Ints, scratch: str | None = None
) -> Columns:
    """Each feature for each row of `pairs`, which holds two positions in `sentences`."""
    names = (*MEANING, *WORDING, *CONFLICTS)
    features = np.empty((len(pairs), len(names)), dtype=np.float32)
    spread = max(encoder.export.spread[1], 1e-3)
    offsets = [0] * len(sentences)
    with tempfile.SpooledTemporaryFile(IN_MEMORY, dir=scratch) as spool:
        for position, encoded in encoder.encode(sentences):
            offsets[position] = spool.tell()
            spool.write(pickle.dumps(Analysed.of(sentences[position], encoded), protocol=5))

        @lru_cache(maxsize=RECALLED)
        def recall(position: int) -> Analysed:
            spool.seek(offsets[position])
            analysed: Analysed = pickle.load(spool)
            return analysed._replace(states=unit_rows(analysed.states))

        for row, (first, second) in enumerate(pairs):
            features[row] = compare(recall(int(first)), recall(int(second)), spread)
        recall.cache_clear()
    return dict(zip(names, features.T, strict=True))


def wording_features(sentences: Sequence[str], pairs: Ints) -> Columns:
    wording = lru_cache(maxsize=RECALLED)(Wording.of)
    rows = [
        compare_wording(wording(sentences[a]), wording(sentences[b])) for a, b in pairs.tolist()
    ]
    return dict(zip(WORDING, np.reshape(rows, (-1, len(WORDING))).T, strict=True))
