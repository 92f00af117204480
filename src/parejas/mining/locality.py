"""Shares pairs among scoring tasks, so that few sentences are encoded by more than one."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import reverse_cuthill_mckee

from parejas.arrays import Ints

# Costs are in characters encoded.
PAIR_COST = 4
SMALLEST_TASK = 10_000
LARGEST_TASK = 40_000_000


def share_out(pairs: Ints, lengths: Ints, workers: int) -> list[Ints]:
    """The rows of `pairs` for each task. `pairs` holds positions in `lengths`."""
    if not len(pairs):
        return []
    links = coo_array((np.ones(len(pairs), dtype=bool), pairs.T), shape=(len(lengths),) * 2)
    # This order keeps each connected group together, and linked sentences close inside it.
    position = np.argsort(reverse_cuthill_mckee((links + links.T).tocsr(), symmetric_mode=True))
    order = np.argsort(position[pairs].max(axis=1), kind="stable")

    sentences, first_seen = np.unique(pairs[order], return_index=True)
    costs = np.cumsum(np.bincount(first_seen // 2, lengths[sentences], len(pairs)) + PAIR_COST)

    def plan(tasks: int) -> tuple[float, list[Ints]]:
        cuts = np.searchsorted(costs, costs[-1] * np.arange(1, tasks) / tasks)
        shares = [share for share in np.split(order, cuts) if len(share)]
        work = [lengths[np.unique(pairs[rows])].sum() + PAIR_COST * len(rows) for rows in shares]
        # More tasks repeat more sentences, and fewer leave workers idle at the end.
        return max(max(work), sum(work) / workers + max(work) / 10), shares

    fewest = int(max(min(workers, costs[-1] // SMALLEST_TASK), costs[-1] // LARGEST_TASK + 1))
    return min((plan(fewest * times) for times in (1, 2, 4)), key=lambda option: option[0])[1]
