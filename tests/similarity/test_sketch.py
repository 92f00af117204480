import numpy as np
import pytest

from parejas.similarity.sketch import shipped_table
from parejas.similarity.words import WEIGHTS, folded_words
from tests.support import FIRE


def bags(*sentences):
    return shipped_table().bags([folded_words(sentence) for sentence in sentences])


def test_a_sketch_sees_synonyms():
    one, synonyms, other = shipped_table().sketches(
        bags("Arrestaron al ladrón del coche", "Detuvieron a un atracador de vehículos", FIRE[0])
    )
    assert one @ synonyms > one @ other + 0.2


def test_an_unseen_word_matches_itself_only():
    one, same, other = shipped_table().sketches(bags("Zyxwvut", "ZYXWVUT", "Qqzzkkj"))
    assert one @ same == pytest.approx(1)
    assert abs(one @ other) < 0.4


def test_a_sentence_without_words_gives_no_nan():
    table, empty = shipped_table(), bags("...", FIRE[0])
    keys = table.key_words(empty)
    assert not table.sketches(empty)[0].any()
    assert table.matched(keys, keys) == pytest.approx(np.array([[0, 0], [1, 1]]), abs=1e-5)


def test_the_shipped_weights_stay_under_25_mb():
    assert sum(file.stat().st_size for file in WEIGHTS.iterdir()) < 25e6
