import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from parejas.exporting.splits import deal

SHARES = np.array([0.8, 0.1, 0.1])


@given(st.lists(st.integers(1, 5), min_size=30, max_size=60))
def test_small_clusters_are_dealt_whole_and_in_proportion(sizes):
    links = np.array(
        [[10 * n, 10 * n + k + 1] for n, size in enumerate(sizes) for k in range(size)]
    )
    split = deal(links, 10 * len(sizes), SHARES)[links]
    assert (split[:, 0] == split[:, 1]).all()
    assert np.abs(np.bincount(split[:, 0]) - SHARES * len(links)).max() <= max(sizes)


def test_one_chain_is_cut_so_that_it_does_not_take_everything():
    links = np.column_stack([np.arange(1000), np.arange(1, 1001)])
    split = deal(links, 1001, SHARES)[links]
    assert len(np.unique(split)) > 1
    assert (split[:, 0] != split[:, 1]).sum() <= 3
