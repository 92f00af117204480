"""Names for the array types that the packages exchange, and operations on runs of equal keys."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Flags = NDArray[np.bool_]
type Columns = dict[str, NDArray[Any]]  # a table, as arrays of one length


def unit_rows(vectors: Floats | Ints) -> Floats:
    """Rows of length one, as float32. A row of zeros stays so: a NaN would poison a search."""
    rows = vectors.astype(np.float32)
    rows /= np.maximum(np.sqrt(np.einsum("...i,...i->...", rows, rows)), 1e-12)[..., None]
    return rows


def to_int8(vectors: Floats) -> Ints:
    """The direction of each row, in a quarter of the space. `unit_rows` reads it back."""
    largest = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-12)
    rounded: Ints = np.rint(vectors * (127 / largest)).astype(np.int8)
    return rounded


def run_starts(keys: Ints) -> Ints:
    """Where each run of equal keys begins."""
    first = np.ones(len(keys), dtype=bool)
    first[1:] = keys[1:] != keys[:-1]
    return np.flatnonzero(first)


def rank_in_run(keys: Ints) -> Ints:
    """For each key, how many equal keys come straight before it."""
    starts = run_starts(keys)
    return np.arange(len(keys)) - np.repeat(starts, np.diff(starts, append=len(keys)))


def groups_of(keys: Ints) -> list[Ints]:
    """The positions that hold each distinct key, in the order of the keys."""
    order = np.argsort(keys, kind="stable")
    return list(np.split(order, run_starts(keys[order]))[1:])


def rows_of(columns: Columns, index: Ints | Flags | slice) -> Columns:
    return {name: column[index] for name, column in columns.items()}


def stacked(parts: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def components(count: int, links: Ints) -> Ints:
    """For each of `count` nodes, the lowest one that the rows of `links` connect it to."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(links), dtype=bool), links.T), shape=(count, count))
    labels = connected_components(graph, directed=False)[1]
    lowest: Ints = np.unique(labels, return_index=True)[1][labels]
    return lowest
