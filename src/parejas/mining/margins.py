"""How far above the minimum a pair has to score before it is believed.

Among millions of candidates, some score just over any minimum by chance. They are mostly short
sentences, reports of different events, and an outlet's stock phrases.
"""

import numpy as np

from parejas.arrays import Columns, Flags, Floats, Ints
from parejas.mining.restrictions import UNDATED

ENOUGH_WORDS = 11
SHORT = 0.8  # each time that the shorter sentence's words fall by a factor of e
DAYS_APART = 0.3
STOCK_PHRASE = 0.5
MANY_PARTNERS = 3
HIGHEST_BAR = 3.9


def margins(one: Columns, two: Columns) -> Floats:
    """What is known before scoring, for the two sentences of each pair."""
    words = np.maximum(1, np.minimum(one["words"], two["words"]))
    gap = np.maximum(one["first_day"] - two["last_day"], two["first_day"] - one["last_day"])
    dated = np.maximum(one["last_day"], two["last_day"]) != UNDATED
    # Two whole documents that match are not a chance find among their sentences.
    apart = dated & (gap > 1) & ~(one["alone"] & two["alone"])
    margin: Floats = SHORT * np.maximum(0, np.log(ENOUGH_WORDS / words)) + DAYS_APART * apart
    return margin


def stock_margins(couples: Ints, same_source: Flags) -> Floats:
    """For rows of two families: one outlet on both sides, and a side that matches many others."""
    ids, partners = np.unique(np.unique(np.sort(couples, axis=1), axis=0), return_counts=True)
    common = partners[np.searchsorted(ids, couples)].max(axis=1) >= MANY_PARTNERS
    margin: Floats = STOCK_PHRASE * (same_source & common)
    return margin


def believed(scores: Floats, margin: Floats, min_score: float) -> Flags:
    bars: Floats = np.minimum(min(min_score, 3) + margin, HIGHEST_BAR)
    return scores >= np.maximum(min_score, bars)
