"""How well scores agree with gold.

With a row of weights for each resample, a metric gives a value for each.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from parejas.arrays import Flags, Floats, run_starts

CLOSE = 0.5  # A confidence is the chance of an error no larger than this.
HIGH = 3
CONFIDENCE_BINS = 10
RESAMPLES = 2000
AT_ONCE = 50_000  # resampled lines, so that the arrays stay in the processor's cache
Metric = Callable[[Floats, Floats, Floats], Floats]


def pearson(gold: Floats, scores: Floats, weights: Floats | None = None) -> Floats:
    """NaN where either side is constant."""
    x, y = (values - _mean(values, weights)[..., None] for values in (gold, scores))
    xy, xx, yy = (_mean(product, weights) for product in (x * y, x * x, y * y))
    spread = np.where(np.minimum(xx, yy) > 1e-24, np.sqrt(xx * yy), np.nan)
    correlation: Floats = np.clip(xy / spread, -1, 1)
    return correlation


def spearman(gold: Floats, scores: Floats, weights: Floats | None = None) -> Floats:
    counts = np.ones(len(gold)) if weights is None else weights
    return pearson(_ranks(gold, counts), _ranks(scores, counts), counts)


def mean_absolute_error(gold: Floats, scores: Floats, weights: Floats | None = None) -> Floats:
    return _mean(np.abs(gold - scores), weights)


def _mean(values: Floats, weights: Floats | None) -> Floats:
    if weights is None:
        return np.asarray(values.mean(-1))
    return np.asarray(np.vecdot(values, weights) / weights.sum(-1))


def _ranks(values: Floats, counts: Floats) -> Floats:
    """As if each value came `counts` times. SciPy's ranks would sort every resample again."""
    places = np.unique_inverse(values).inverse_indices
    order = np.argsort(places)
    ties = np.add.reduceat(counts.take(order, -1), run_starts(places[order]), -1)
    middles: Floats = ties.cumsum(-1) - (ties - 1) / 2
    return middles.take(places, -1)


def is_close(gold: Floats, scores: Floats) -> Flags:
    return np.abs(gold - scores) <= CLOSE + 1e-9


def share(flags: Flags) -> float | None:
    return float(flags.mean()) if len(flags) else None


def reliability(chances: Floats, close: Flags) -> list[tuple[float, float, int]]:
    """For each tenth of confidence in use: the mean chance, the share that was close, the count."""
    bins = np.minimum((chances * CONFIDENCE_BINS + 1e-9).astype(int), CONFIDENCE_BINS - 1)
    members = (bins == number for number in np.unique(bins))
    return [(float(chances[m].mean()), float(close[m].mean()), int(m.sum())) for m in members]


def bootstrap(metrics: Sequence[Metric], gold: Floats, scores: Floats, seed: int) -> Floats:
    """A row of resampled values for each metric. One seed draws the same lines for any system."""
    parts = [[m(gold, scores, counts) for m in metrics] for counts in _draws(len(gold), seed)]
    return np.concatenate(parts, axis=1)


def _draws(size: int, seed: int) -> Iterator[Floats]:
    """For each resample, how often it has each line."""
    generator, at_once = np.random.default_rng(seed), max(1, AT_ONCE // size)
    for start in range(0, RESAMPLES, at_once):
        draws = generator.integers(size, size=(min(at_once, RESAMPLES - start), size))
        yield np.array([np.bincount(lines, minlength=size) for lines in draws], dtype=float)


def interval(resampled: Floats) -> tuple[float, float]:
    """The middle 95%, leaving out the resamples of a tiny set that came out constant."""
    low, high = np.nanpercentile(resampled, [2.5, 97.5])
    return float(low), float(high)


def two_sided_p(differences: Floats) -> float:
    known = differences[~np.isnan(differences)]
    beyond = min(np.sum(known <= 0), np.sum(known >= 0))
    return min(1.0, float(2 * (beyond + 1) / (len(known) + 1)))
