import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from parejas.mining.locality import share_out


@given(st.lists(st.tuples(st.integers(0, 59), st.integers(0, 59))), st.integers(1, 8))
def test_every_pair_goes_to_exactly_one_task(pairs, workers):
    shares = share_out(np.array(pairs, dtype=int).reshape(-1, 2), np.full(60, 2000), workers)
    assert all(len(share) for share in shares)
    assert sorted(row for share in shares for row in share) == list(range(len(pairs)))


def test_workers_end_together_and_share_few_sentences():
    random = np.random.default_rng(0)
    groups = random.permutation(6000).reshape(-1, 3)
    pairs = random.permutation(np.vstack([groups[:, :2], groups[:, 1:]]))
    sizes = [len(np.unique(pairs[share])) for share in share_out(pairs, np.full(6000, 150), 4)]
    assert len(sizes) >= 4
    assert sum(sizes) < 6000 * 1.01
    loads = np.zeros(4)
    for size in sizes:
        loads[loads.argmin()] += size
    assert loads.max() < loads.min() * 1.1
