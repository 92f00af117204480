"""Distils the sketch table from the model: a stem's vector is its mean state in context.

python -m training.fit_sketch DATA/news/*.jsonl.gz
"""

from collections import Counter

import numpy as np

from parejas.arrays import Floats, to_int8, unit_rows
from parejas.similarity.alignment import word_states
from parejas.similarity.encoder import load_encoder
from parejas.similarity.models import DEFAULT_MODEL, ensure_export
from parejas.similarity.sketch import STEM, TABLE_FILE, WordTable
from parejas.similarity.words import folded_words
from training.news import sentences_from_arguments

DIMENSIONS = 192
MIN_SENTENCES = 3


def mean_states(sentences: list[str], stems: list[str]) -> Floats:
    rows = {stem: row for row, stem in enumerate(stems)}
    encoder = load_encoder(ensure_export(DEFAULT_MODEL), threads=2)
    totals = np.zeros((len(stems) + 1, encoder.export.dimensions), dtype=np.float32)
    counts = np.zeros(len(stems) + 1)
    for position, encoded in encoder.encode(sentences):
        sentence = sentences[position]
        states = unit_rows(word_states(sentence, encoded))
        for word, state in zip(folded_words(sentence), states, strict=True):
            row = rows.get(word[:STEM], -1)
            totals[row] += state
            counts[row] += 1
    return totals[:-1] / counts[:-1, None]


def whitening(rows: Floats, weights: Floats, dimensions: int) -> Floats:
    """The map onto the largest principal axes that gives each the same variance."""
    variances, axes = np.linalg.eigh((rows.T * weights / weights.sum()) @ rows)
    return (axes / np.sqrt(np.abs(variances)))[:, : -dimensions - 1 : -1].astype(np.float32)


def main() -> None:
    sentences = sentences_from_arguments(__doc__)
    words = [folded_words(sentence) for sentence in sentences]
    found = Counter(stem for own in words for stem in {word[:STEM] for word in own})
    stems = sorted(stem for stem, count in found.items() if count >= MIN_SENTENCES)
    counts = np.array([found[stem] for stem in stems])

    states = mean_states(sentences, stems)
    weights = np.minimum(np.sqrt(counts), 30)
    states -= np.average(states, axis=0, weights=weights)
    arrays = {
        "stems": np.frombuffer("\n".join(stems).encode(), dtype=np.uint8),
        "vectors": to_int8(states @ whitening(states, weights, DIMENSIONS)),
        "idf": np.log(len(sentences) / counts).astype(np.float32),
    }
    # Sums of word vectors crowd into a few directions, so sentences are whitened in their turn.
    np.savez_compressed(TABLE_FILE, whitening=np.eye(DIMENSIONS, dtype=np.float32), **arrays)
    table = WordTable.load(TABLE_FILE)
    sketches = table.sketches(table.bags(words))
    final = whitening(sketches, np.ones(len(sketches)), DIMENSIONS)
    np.savez_compressed(TABLE_FILE, whitening=final, **arrays)


if __name__ == "__main__":
    main()
