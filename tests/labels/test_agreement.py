from itertools import permutations
from statistics import fmean

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nltk.metrics import AnnotationTask, binary_distance, interval_distance
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from parejas.labels import agreement as measures

CLASSES, SCORES = st.sampled_from("abc"), st.sampled_from([0.0, 1.0, 2.5, 4.0])


def agreement(votes):
    labels = sorted({label for own in votes for label in own})
    rows = [(item, labels.index(label)) for item, own in enumerate(votes) for label in own]
    return measures.agreement(*np.transpose(rows), labels)


def ballots(labels, fewest=1, most=6):
    some = st.lists(st.lists(labels, min_size=fewest, max_size=most), min_size=2, max_size=12)
    return some.filter(lambda all: len({x for own in all if own[1:] for x in own}) > 1)


@given(ballots(CLASSES, 4, 4))
def test_with_equal_votes_kappa_is_fleisss(votes):
    assert agreement(votes).fleiss_kappa == pytest.approx(fleiss_kappa(aggregate_raters(votes)[0]))


@given(ballots(CLASSES))
def test_with_unequal_votes_every_item_weighs_the_same(votes):
    several = [own for own in votes if len(own) > 1]
    observed = fmean(fmean(a == b for a, b in permutations(own, 2)) for own in several)
    chance = sum(fmean(own.count(label) / len(own) for own in several) ** 2 for label in "abc")
    assert agreement(votes)[:2] == pytest.approx(((observed - chance) / (1 - chance), observed))


@given(ballots(CLASSES) | ballots(SCORES))
def test_alpha_is_nltks(votes):
    assume(sum(len(own) > 1 for own in votes) > 1)
    distance = interval_distance if isinstance(votes[0][0], float) else binary_distance
    data = [(who, item, label) for item, own in enumerate(votes) for who, label in enumerate(own)]
    expected = AnnotationTask(data, distance).alpha()
    assert agreement(votes).krippendorff_alpha == pytest.approx(expected, abs=1e-9)


def test_what_is_not_defined_is_none():
    assert agreement([["a"], ["b"]]) == (None, None, None)
    assert agreement([["a", "a"], ["a", "a", "a"]]) == (None, 1, None)
