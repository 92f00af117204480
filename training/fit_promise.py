"""Fits the weights that rank candidates for the gate. Fit the scorer and the sketch first.

python -m training.fit_promise DATA/news/spain-2023.jsonl.gz
"""

import json

import faiss
import numpy as np
from sklearn.linear_model import LogisticRegression

from parejas.mining.promise import CLUES, WEIGHTS_FILE, clues
from parejas.similarity.scorer import index_pairs, load_scorer
from parejas.similarity.sketch import shipped_table
from parejas.similarity.words import folded_words
from training.news import sentences_from_arguments

NEIGHBOURS = 8
PAIRS = 60_000
GOOD_SCORE = 2.75  # Between the default minimum and the lowest that most users ask for.


def main() -> None:
    sentences = sentences_from_arguments(__doc__)
    table = shipped_table()
    bags = table.bags([folded_words(sentence) for sentence in sentences])
    sketches, keys = table.sketches(bags), table.key_words(bags)
    cosines, found = faiss.knn(sketches, sketches, NEIGHBOURS, faiss.METRIC_INNER_PRODUCT)
    first, second = np.repeat(np.arange(len(sentences)), NEIGHBOURS), found.ravel()
    cosines = np.where(first < second, cosines.ravel(), -1)
    best = np.argsort(-cosines)[:PAIRS]
    first, second = first[best], second[best]

    pairs = [(sentences[a], sentences[b]) for a, b in zip(first, second, strict=True)]
    scores, _ = load_scorer("fast").score(*index_pairs(pairs), threads=2)
    lengths = np.array([len(sentence) for sentence in sentences])
    rows = clues(
        table, cosines[best], (keys[first], keys[second]), (lengths[first], lengths[second])
    )
    model = LogisticRegression(C=100, max_iter=1000).fit(rows, scores >= GOOD_SCORE)
    fitted = np.append(model.coef_, model.intercept_).round(3).tolist()
    weights = dict(zip([*CLUES, "intercept"], fitted, strict=True))
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
