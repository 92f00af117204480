"""Divides the space of sketches into cells, and finds the cells that are near a sketch."""

import math

import numpy as np

from parejas.arrays import Floats, Ints, groups_of, unit_rows
lazy from parejas.mining.tuned import faiss

EXACT_UP_TO = 8000  # Comparing all with all takes under a second.
PROBES = {500: 24, 1000: 32, 2500: 64}  # by the number of cells, since ever fewer words are rare
MANY_CELLS = 9000
SAMPLE_PER_CELL = 64
OVERSIZED = 4  # times the mean
# K-means costs the square of the number of cells, so each region of the space trains its own.
REGION_CELLS = 512
SAMPLE_PER_REGION = 256


def cell_count(sentences: int) -> int:
    """Cells of 200 sketches, until finding a query's cells would cost more than searching them."""
    if sentences <= EXACT_UP_TO:
        return 1
    root = math.sqrt(sentences)
    return round(min(max(sentences / 200, 1.6 * root), 5.5 * root))


def sample_share(cells: int, sentences: int) -> float:
    """Of the sketches, to train cells on."""
    return min(1, max(0.3, cells * SAMPLE_PER_CELL / sentences))


def probe_count(cells: int) -> int:
    """Among more cells, a close neighbour's is further down the list."""
    usual = float(np.interp(cells, [*PROBES], [*PROBES.values()]))
    return round(usual * math.sqrt(max(1, cells / MANY_CELLS)))


def region_count(cells: int) -> int:
    return max(1, cells // REGION_CELLS)


def train_cells(sample: Floats, count: int) -> Floats:
    """About `count` centroids. A cell that comes out too large is split."""
    if count == 1:
        return sample[:1]
    centroids = _k_means(sample, count)
    mean = len(sample) / count
    cells = []
    for members in groups_of(own := homes(sample, centroids)):
        if len(members) > OVERSIZED * mean:
            cells.append(_k_means(sample[members], math.ceil(len(members) / mean)))
        else:
            cells.append(centroids[own[members[:1]]])
    return np.concatenate(cells)


def crowding(sizes: Ints) -> float:
    """The size of the cell that the average sketch is in. Search time goes with it."""
    return float(sizes @ sizes) / max(1, int(sizes.sum()))


def homes(sketches: Floats | Ints, centroids: Floats) -> Ints:
    """The cell of each sketch."""
    return _nearest(sketches, centroids, 1)[:, 0]


def probes(sketches: Floats | Ints, centroids: Floats) -> Ints:
    """The cells to search for each sketch, nearest first."""
    return _nearest(sketches, centroids, min(probe_count(len(centroids)), len(centroids)))


def _nearest(sketches: Floats | Ints, centroids: Floats, count: int) -> Ints:
    """Exact, since centroids are all nearly equally far, and a graph of them loses many pairs."""
    if len(centroids) == 1 or not len(sketches):
        return np.zeros((len(sketches), 1), dtype=np.int32)
    nearest: Ints = faiss.knn(unit_rows(sketches), centroids, count, faiss.METRIC_INNER_PRODUCT)[1]
    return nearest


def _k_means(points: Floats, count: int) -> Floats:
    k_means = faiss.Kmeans(
        points.shape[1], count, niter=8, spherical=True, seed=0, min_points_per_centroid=1
    )
    k_means.train(points)
    return np.asarray(k_means.centroids)
