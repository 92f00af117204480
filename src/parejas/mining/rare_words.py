"""Finds sketches that share a rare word.

Such a word rules a sketch and lies near no centroid, so two paraphrases that have it can land in
cells that are far apart. Meeting them this way lets every query probe fewer cells.
"""

from collections.abc import Iterable, Iterator

import numpy as np
lazy from scipy.sparse import csr_array

from parejas.arrays import Columns, Flags, Ints

RARE_WORDS = 3  # the first of a sentence's key words
MOST_SENTENCES = 50  # A word in more is passed over, which bounds the work for each query.
QUERIES_AT_ONCE = 8192


def still_rare(words: Iterable[Ints], vocabulary: int) -> Flags:
    """For each row of the word table, whether few sentences have it among their rare words."""
    counts = np.zeros(vocabulary, dtype=np.int64)
    for own in words:
        counts += np.bincount(own[own >= 0], minlength=vocabulary)
    return counts <= MOST_SENTENCES


def sharing(queries: Ints, members: Ints, rare: Flags) -> Iterator[Columns]:
    """Each pair of rows that have a `rare` word in common, once. Rows are padded with -1."""
    holders = _marks(members, rare).T.tocsr()
    for start in range(0, len(queries), QUERIES_AT_ONCE):
        met = (_marks(queries[start : start + QUERIES_AT_ONCE], rare) @ holders).tocoo()
        yield {"query": met.row + start, "member": met.col}


def _marks(words: Ints, rare: Flags) -> csr_array:
    marked = (words >= 0) & rare[words]
    positions = np.nonzero(marked)[0], words[marked]
    return csr_array((np.ones(marked.sum(), dtype=bool), positions), (len(words), len(rare)))
