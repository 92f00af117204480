"""The gate: how far down the order of promise to score, in order to meet a recall target.

Every array has an entry for each level of promise, the most promising first. A hit is a pair that
reaches the minimum score.
"""

from dataclasses import dataclass

import numpy as np

from parejas.arrays import Floats, Ints
from parejas.mining.promise import forecast_levels

ALWAYS_SCORED = 500
# Pairs sampled each time that the rank grows by a factor of e, by the pairs that are scored anyway.
PILOT_PER_E_FOLD = {0: 100, 3000: 30}
MAX_SECOND_SAMPLE = 5000
NEGLIGIBLE = 0.5  # of a hit
# A stratum's own sample outweighs the fitted curve once it holds more hits than this.
CURVE_WORTH = 4
USUAL_POWER = 2.2


@dataclass(frozen=True)
class Evidence:
    candidates: Ints
    scored: Ints
    hits: Ints


def ranks(candidates: Ints) -> Floats:
    """The middle rank of each level. The offset keeps the first few from ruling a log scale."""
    middles: Floats = np.cumsum(candidates) - candidates / 2 + 100
    return middles


def likely_needed(min_score: float, target: float) -> int:
    """The levels that hold about the target's share of the hits, in news.

    Scoring them in one round matters, since every round encodes its sentences anew.
    """
    forecast = min_score + 0.2 - 0.115 * np.log(target / (1 - target))
    return int(forecast_levels(np.array(forecast)))


def pilot_rates(candidates: Ints, needed: int) -> Floats:
    """The share of each level to score first.

    That is all of the first `needed` levels, whose many hits fix the curve at no extra cost, and
    then about as many pairs for each doubling of rank.
    """
    density = np.interp(
        candidates[:needed].sum(), [*PILOT_PER_E_FOLD], [*PILOT_PER_E_FOLD.values()]
    )
    rates: Floats = np.minimum(1, density / ranks(candidates))
    rates[:needed] = 1
    return rates


def second_rates(pilot: Evidence, first: Floats, target: float) -> Floats:
    """Sample more where the hits that the gate would give up lie, since they decide the estimate.

    That is a few pairs for a high target, and thousands for a low one.
    """
    chance = hit_rates(pilot)
    chance[: cut_off(pilot, target)] = 0
    # Densely just past the cut-off, and thinly all along the tail.
    near = _at_most(3 * chance, pilot.candidates, MAX_SECOND_SAMPLE)
    far = _at_most(np.sqrt(chance), pilot.candidates, min(MAX_SECOND_SAMPLE, 4000 * (1 - target)))
    return np.clip(np.maximum(near, far), first, 1)


def _at_most(rates: Floats, candidates: Ints, pairs: float) -> Floats:
    return rates * min(1, pairs / max(1, float(rates @ candidates)))


def hit_rates(sample: Evidence) -> Floats:
    """The chance that a candidate of each level is a hit.

    Deep in the order, hits are too rare for any sample to count, so a curve carries the trend
    there: the odds of a hit fall as a power of the rank. At the top it may level off below 1.
    """
    log_rank = np.log(ranks(sample.candidates))
    curve = _fit_curve(log_rank - 8, sample.scored, sample.hits)
    strata = (log_rank / np.log(2)).astype(int)
    seen, expected = np.bincount(strata, sample.hits), np.bincount(strata, curve * sample.scored)
    rates: Floats = curve * ((seen + CURVE_WORTH) / (expected + CURVE_WORTH))[strata]
    return np.minimum(1, rates)


def _fit_curve(log_rank: Floats, scored: Ints, hits: Ints) -> Floats:
    from scipy.optimize import minimize  # Slow to import, and only the driver needs it.

    def curve(parameters: Floats) -> Floats:
        height, power, ceiling = parameters
        chance: Floats = ceiling * np.exp(-np.logaddexp(0, power * log_rank - height))
        return chance

    def loss(parameters: Floats) -> float:
        height, power, _ = parameters
        chance = np.clip(curve(parameters), 1e-30, 1 - 1e-9)
        # Priors keep the fit finite for a sample that is all hits, or has none.
        prior = (power - USUAL_POWER) ** 2 * 3 + height**2 / 200
        return float(prior - hits @ np.log(chance) - (scored - hits) @ np.log1p(-chance))

    return curve(minimize(loss, [0, 2, 0.9], bounds=[(None, None), (0, None), (0.2, 1)]).x)


def unscored_hits(sample: Evidence) -> Floats:
    """How many hits each level is expected to hold outside the sample."""
    expected: Floats = hit_rates(sample) * (sample.candidates - sample.scored)
    return expected


def cut_off(sample: Evidence, target: float) -> int:
    """The number of levels to score in full."""
    found = sample.hits.sum() + np.cumsum(unscored_hits(sample))
    needed = np.searchsorted(found, min(target * found[-1], found[-1] - NEGLIGIBLE))
    return int(max(needed, np.searchsorted(np.cumsum(sample.candidates), ALWAYS_SCORED))) + 1
