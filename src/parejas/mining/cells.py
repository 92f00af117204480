"""Divides the space of sketches into cells, and the cells into groups that one task can hold."""

import math

import faiss
import numpy as np

from parejas.arrays import Floats, Ints, groups_of

EXACT_UP_TO = 8000  # Comparing all with all takes under a second.
PROBES = 40
SAMPLE_PER_CELL = 64
OVERSIZED = 4  # times the mean
GROUP_SENTENCES = 250_000


def cell_count(sentences: int) -> int:
    """As many cells as a cell has sketches, roughly, so search grows as the power 1.5."""
    return 1 if sentences <= EXACT_UP_TO else round(1.6 * math.sqrt(sentences))


def train_cells(sample: Floats, count: int) -> Floats:
    """About `count` centroids. A cell that comes out too large is split."""
    if count == 1:
        return sample[:1]
    centroids = _k_means(sample, count)
    mean = len(sample) / count
    cells = []
    for members in groups_of(homes := probes(sample, centroids)[:, 0]):
        if len(members) > OVERSIZED * mean:
            cells.append(_k_means(sample[members], math.ceil(len(members) / mean)))
        else:
            cells.append(centroids[homes[members[:1]]])
    return np.concatenate(cells)


def group_cells(centroids: Floats, sizes: Floats, most: int = GROUP_SENTENCES) -> Ints:
    """A group for each cell. Near cells stay together, so that a query visits few groups."""
    groups = np.zeros(len(centroids), dtype=np.int32)
    if sizes.sum() <= most or len(centroids) == 1:
        return groups
    axis = np.linalg.svd(centroids - centroids.mean(0), full_matrices=False)[2][0]
    order = np.argsort(centroids @ axis, kind="stable")
    middle = np.searchsorted(np.cumsum(sizes[order]), sizes.sum() / 2)
    low, high = np.split(order, [np.clip(middle, 1, len(order) - 1)])
    groups[low] = group_cells(centroids[low], sizes[low], most)
    groups[high] = group_cells(centroids[high], sizes[high], most) + groups[low].max() + 1
    return groups


def probes(sketches: Floats, centroids: Floats) -> Ints:
    """The nearest cells of each sketch, nearest first."""
    count = min(PROBES, len(centroids))
    nearest: Ints = faiss.knn(sketches, centroids, count, faiss.METRIC_INNER_PRODUCT)[1]
    return nearest


def _k_means(points: Floats, count: int) -> Floats:
    k_means = faiss.Kmeans(
        points.shape[1], count, niter=8, spherical=True, seed=0, min_points_per_centroid=1
    )
    k_means.train(points)
    return np.asarray(k_means.centroids)
