from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parejas.mining.margins import believed, margins, stock_margins
from parejas.mining.restrictions import UNDATED
from parejas.mining.selection import within_cap


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(4, 9)), min_size=1), st.integers(1, 4))
def test_a_pair_is_passed_over_only_when_a_side_is_full(couples, cap):
    used = Counter()
    for couple, kept in zip(couples, within_cap(np.array(couples), cap), strict=True):
        assert kept == all(used[side] < cap for side in couple)
        used.update(couple if kept else ())


def side(words=20, day=10, alone=False):
    values = {"words": words, "first_day": day, "last_day": day, "alone": alone}
    return {name: np.array([value]) for name, value in values.items()}


@pytest.mark.parametrize(
    ("one", "two", "kept"),
    [
        (side(), side(day=11), True),
        (side(), side(day=UNDATED), True),
        (side(alone=True), side(day=40, alone=True), True),
        (side(), side(day=40), False),
        (side(), side(words=5), False),
    ],
)
def test_a_score_just_over_the_minimum_needs_long_sentences_and_near_dates(one, two, kept):
    assert believed(np.array([3.1]), margins(one, two), 3) == kept
    assert believed(np.array([3.1]), margins(two, one), 3) == kept
    assert believed(np.array([3.95]), margins(one, two), 3)


def test_a_stock_phrase_matches_many_others_of_its_own_outlet():
    couples = np.array([[1, 2], [1, 3], [4, 1], [5, 6], [6, 5], [5, 6]])
    same = np.array([True, False, True, True, True, True])
    assert (stock_margins(couples, same) > 0).tolist() == [True, False, True, False, False, False]
