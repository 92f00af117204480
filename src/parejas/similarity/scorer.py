"""Scores pairs of sentences, and encodes each sentence once however many pairs it is in."""

import pickle
import tempfile
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from parejas.arrays import Floats, Ints
from parejas.similarity.calibration import calibration_for
from parejas.similarity.encoder import Encoder
from parejas.similarity.features import FEATURES, Analysed, analyse, compare

# An analysis takes about 15 kB. Past this many bytes they wait in a temporary file.
IN_MEMORY = 128 << 20


def pair_features(
    encoder: Encoder, sentences: Sequence[str], pairs: Ints, scratch: str | None = None
) -> Floats:
    """A row of features for each row of `pairs`, which holds two positions in `sentences`."""
    features = np.empty((len(pairs), len(FEATURES)))
    offsets = [0] * len(sentences)
    with tempfile.SpooledTemporaryFile(IN_MEMORY, dir=scratch) as spool:
        for position, analysed in analyse(encoder, sentences):
            offsets[position] = spool.tell()
            spool.write(pickle.dumps(analysed, protocol=5))

        @lru_cache(maxsize=2048)
        def recall(position: int) -> Analysed:
            spool.seek(offsets[position])
            analysed: Analysed = pickle.load(spool)
            return analysed

        for row, (first, second) in enumerate(pairs):
            features[row] = compare(recall(int(first)), recall(int(second)))
        recall.cache_clear()
    return features


def score_pairs(
    encoder: Encoder, sentences: Sequence[str], pairs: Ints, scratch: str | None = None
) -> tuple[Floats, Floats]:
    """The scores and confidences of `pairs`."""
    calibration = calibration_for(encoder.export)
    scores = calibration.scores(pair_features(encoder, sentences, pairs, scratch))
    return scores, calibration.confidences(scores)


def index_pairs(pairs: Sequence[tuple[str, str]]) -> tuple[list[str], Ints]:
    """The distinct sentences of `pairs`, and the pairs as positions among them."""
    positions: dict[str, int] = {}
    flat = [positions.setdefault(text, len(positions)) for pair in pairs for text in pair]
    return list(positions), np.array(flat, dtype=np.int64).reshape(-1, 2)
