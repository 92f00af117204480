import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from parejas.exporting.splits import CROSSING, UNDEALT, deal

SHARES = np.array([0.8, 0.1, 0.1])


@given(st.lists(st.integers(1, 5), min_size=30, max_size=60))
def test_small_clusters_are_dealt_whole_and_in_proportion(sizes):
    links = np.array(
        [[10 * n, 10 * n + k + 1] for n, size in enumerate(sizes) for k in range(size)]
    )
    split = deal(links, np.full(10 * len(sizes), UNDEALT), SHARES)[links]
    assert (split[:, 0] == split[:, 1]).all()
    assert np.abs(np.bincount(split[:, 0]) - SHARES * len(links)).max() <= max(sizes)


def test_one_chain_is_cut_so_that_it_does_not_take_everything():
    links = np.column_stack([np.arange(1000), np.arange(1, 1001)])
    split = deal(links, np.full(1001, UNDEALT), SHARES)[links]
    assert len(np.unique(split)) > 1
    assert (split[:, 0] != split[:, 1]).sum() <= 3


@given(st.lists(st.sampled_from([UNDEALT] * 4 + [CROSSING, 0, 1, 2]), min_size=4), st.data())
def test_a_split_that_was_given_stays(fixed, data):
    nodes = st.integers(0, len(fixed) - 1)
    links = np.array(data.draw(st.lists(st.tuples(nodes, nodes), min_size=1)))
    split, fixed = deal(links, np.array(fixed), SHARES), np.array(fixed)
    assert (split == fixed)[fixed != UNDEALT].all()
    assert (split[fixed == UNDEALT] >= 0).all()


def test_a_new_node_follows_what_it_is_linked_to():
    fixed = np.array([2, UNDEALT, UNDEALT, 1, UNDEALT])
    assert deal(np.array([[0, 1], [1, 2], [3, 4], [2, 4]]), fixed, SHARES).tolist() == [
        2,
        2,
        2,
        1,
        1,
    ]
