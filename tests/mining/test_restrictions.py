import itertools

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from parejas.mining.restrictions import AGAINST, MAIN, Restrictions, summarise

restrictions = st.builds(
    Restrictions, st.booleans(), st.booleans(), st.none() | st.integers(0, 3), st.booleans()
)
# Each document's day, source and side.
documents = st.lists(
    st.tuples(st.integers(1, 8), st.integers(1, 3), st.sampled_from([MAIN, AGAINST])),
    min_size=6,
    max_size=6,
)
homes = st.sets(st.integers(0, 5), min_size=1)


def fits(rules, one, two):
    (_, day1, document1, source1, side1), (_, day2, document2, source2, side2) = one, two
    return not (
        (rules.different_documents and document1 == document2)
        or (rules.different_outlets and source1 == source2)
        or (rules.window_days is not None and abs(day1 - day2) > rules.window_days)
        or (rules.across_corpora and side1 == side2)
    )


@settings(max_examples=400)
@given(restrictions, documents, homes, homes)
def test_the_earliest_fitting_occurrences_are_shown(rules, documents, homes1, homes2):
    rows = sorted(
        (sentence, documents[home][0], home + 1, *documents[home][1:])
        for sentence, own in enumerate([homes1, homes2])
        for home in own
    )
    names = ["id", "first_day", "document", "source_id", "sides"]
    table = dict(zip(names, np.array(rows).T, strict=True))
    table["last_day"] = table["first_day"]
    fitting = [
        (one, two)
        for one, two in itertools.product(rows[: len(homes1)], rows[len(homes1) :])
        if fits(rules, one, two)
    ]

    def lateness(pair):
        return sorted((pair[0][1], pair[1][1]), reverse=True)

    first, second = np.array([0]), np.array([1])
    [(row1, row2)] = rules.earliest(table, first, second)
    if not fitting:
        assert (row1, row2) == (-1, -1)
        return
    assert (rows[row1], rows[row2]) in fitting
    assert lateness((rows[row1], rows[row2])) == min(map(lateness, fitting))
    # The search goes by summaries, and must not have refused the pair.
    summaries = summarise(table, np.array([0, len(homes1)]))
    assert rules.allow(summaries, first, summaries, second).all()
