import numpy as np
import pytest

import parejas
from parejas.mining.forecast import after_conflicts, forecasts
from parejas.mining.promise import clues
from parejas.similarity.scorer import index_pairs
from parejas.similarity.sketch import shipped_table
from parejas.similarity.words import folded_words
from tests.support import FIRE, ROOT

PAIRS = [
    tuple(line.split("\t"))
    for line in (ROOT / "examples/STS.input.muestra.txt").read_text("utf-8").splitlines()
]


def forecast(pairs):
    table, (sentences, rows) = shipped_table(), index_pairs(pairs)
    bags = table.bags(list(map(folded_words, sentences)))
    cosines = np.einsum("ij,ij->i", *table.sketches(bags)[rows.T])
    lengths = np.array(list(map(len, sentences)))[rows.T]
    return forecasts(sentences, rows, clues(table, cosines, table.key_words(bags)[rows.T], lengths))


def test_it_follows_the_scorer_from_above():
    scores = np.array([score for score, _ in parejas.score(PAIRS)])
    assert np.corrcoef(forecast(PAIRS), scores)[0, 1] > 0.8
    assert (forecast(PAIRS) > scores).mean() > 0.7


def test_it_depends_on_the_two_sentences_alone():
    alone = [forecast([pair])[0] for pair in PAIRS]
    others = [(" ".join(FIRE) * 9, "🙂"), *(pair[::-1] for pair in PAIRS)]
    assert np.isfinite(together := forecast(others)).all()
    assert together[1:] == pytest.approx(alone, abs=1e-4)


def test_a_sure_conflict_lowers_it_and_nothing_else_does():
    texts = [f"El incendio {what} viviendas." for what in ("quemó 40", "quemó 90", "arrasó 40")]
    changed, reworded = after_conflicts(texts, np.array([[0, 1], [0, 2]]), np.array([3.0, 3.0]))
    assert (changed, reworded) == pytest.approx((2.7, 3))
    assert after_conflicts([texts[0], "🙂"], np.array([[0, 1]]), np.array([1.0])) == [1]
