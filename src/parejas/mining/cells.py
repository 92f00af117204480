"""Divides the space of sketches into cells, and finds the cells that are near a sketch."""

import math

import faiss
import numpy as np

from parejas.arrays import Floats, Ints, groups_of

EXACT_UP_TO = 8000  # Comparing all with all takes under a second.
PROBES = 40
SAMPLE_PER_CELL = 64
OVERSIZED = 4  # times the mean
# K-means costs the square of the number of cells, so each region of the space trains its own.
REGION_CELLS = 512
SAMPLE_PER_REGION = 256
GRAPH_FROM = 3000  # cells; below this, comparing a sketch with every centroid is faster


def cell_count(sentences: int) -> int:
    """Cells stop growing at about 200 sketches, so that a query's cost does too."""
    if sentences <= EXACT_UP_TO:
        return 1
    return round(max(1.6 * math.sqrt(sentences), sentences / 200))


def region_count(cells: int) -> int:
    return max(1, cells // REGION_CELLS)


def train_cells(sample: Floats, count: int) -> Floats:
    """About `count` centroids. A cell that comes out too large is split."""
    if count == 1:
        return sample[:1]
    centroids = _k_means(sample, count)
    mean = len(sample) / count
    cells = []
    for members in groups_of(homes := Router(centroids).homes(sample)):
        if len(members) > OVERSIZED * mean:
            cells.append(_k_means(sample[members], math.ceil(len(members) / mean)))
        else:
            cells.append(centroids[homes[members[:1]]])
    return np.concatenate(cells)


def crowding(sizes: Ints) -> float:
    """The size of the cell that the average sketch is in. Search time goes with it."""
    return float(sizes @ sizes) / max(1, int(sizes.sum()))


class Router:
    def __init__(self, centroids: Floats) -> None:
        count, dimensions = centroids.shape
        self._index: faiss.Index = faiss.IndexFlatIP(dimensions)
        if count >= GRAPH_FROM:
            faiss.omp_set_num_threads(1)  # With more, each worker would build another graph.
            self._index = graph = faiss.IndexHNSWFlat(dimensions, 16, faiss.METRIC_INNER_PRODUCT)
            graph.hnsw.efSearch = PROBES
        self._index.add(centroids)

    def homes(self, sketches: Floats) -> Ints:
        return self.probes(sketches, 1)[:, 0]

    def probes(self, sketches: Floats, count: int = PROBES) -> Ints:
        """The nearest cells of each sketch, nearest first."""
        nearest: Ints = self._index.search(sketches, min(count, self._index.ntotal))[1]
        return nearest


def _k_means(points: Floats, count: int) -> Floats:
    k_means = faiss.Kmeans(
        points.shape[1], count, niter=8, spherical=True, seed=0, min_points_per_centroid=1
    )
    k_means.train(points)
    return np.asarray(k_means.centroids)
