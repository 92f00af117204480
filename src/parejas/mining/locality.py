"""Shares pairs among scoring tasks, so that few sentences are encoded by more than one."""

import numpy as np
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import reverse_cuthill_mckee

from parejas.arrays import Floats, Ints

# Costs are in characters encoded.
PAIR_COST = 8
SMALLEST_TASK = 10_000
USUAL_TASK = 300_000  # A few seconds, which is what a run that is stopped then loses.
LARGEST_TASK = 40_000_000


def share_out(pairs: Ints, lengths: Ints, workers: int) -> list[Ints]:
    """The rows of `pairs` for each task. `pairs` holds positions in `lengths`."""
    if not len(pairs):
        return []
    links = coo_array((np.ones(len(pairs), dtype=bool), pairs.T), shape=(len(lengths),) * 2)
    # This order keeps each connected group together, and linked sentences close inside it.
    position = np.argsort(reverse_cuthill_mckee((links + links.T).tocsr(), symmetric_mode=True))
    order = np.argsort(position[pairs].max(axis=1), kind="stable")
    pairs = pairs[order]

    def costs(cuts: Ints) -> Floats:
        """What each pair adds to its task: itself, and the sentences that it is first to need."""
        added = []
        for share in np.split(pairs, cuts):
            sentences, first_seen = np.unique(share, return_index=True)
            added.append(np.bincount(first_seen // 2, lengths[sentences], len(share)) + PAIR_COST)
        return np.cumsum(np.concatenate(added))

    whole = costs(np.empty(0, dtype=int))

    def plan(tasks: int) -> tuple[float, Ints]:
        spent, ends = whole, np.arange(1, tasks) / tasks
        if tasks >= 2 * workers:  # Ever smaller tasks, so that no worker waits long for the last.
            ends = 1 - (1 - ends) ** 2
        for _ in range(3):  # Moving a cut changes which sentences two tasks both need.
            cuts = np.unique(np.searchsorted(spent, spent[-1] * ends))
            cuts = cuts[cuts > 0]
            spent = costs(cuts)
        longest = np.diff([0, *spent[cuts - 1], spent[-1]]).max()
        # More tasks repeat more sentences, and fewer leave workers idle at the end.
        return max(longest, spent[-1] / workers + longest / 20), cuts

    fewest = int(max(min(workers, whole[-1] // SMALLEST_TASK), whole[-1] // LARGEST_TASK + 1))
    tasks, (duration, cuts) = fewest, plan(fewest)
    while tasks < 4 * fewest or whole[-1] / tasks > 2 * USUAL_TASK:
        tasks *= 2
        if (finer := plan(tasks))[0] >= duration:
            break
        duration, cuts = finer
    return np.split(order, cuts)
