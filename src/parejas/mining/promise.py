"""A candidate's promise: a guess, without the model, at whether it will score well.

A few clues rank every candidate, and the likelier ones are then ranked again by `mining.forecast`.
The gate measures what a given promise is worth in each corpus.
"""

import json
from functools import cache

import numpy as np

from parejas.arrays import Flags, Floats, Ints
from parejas.similarity.sketch import WordTable
from parejas.similarity.words import WEIGHTS

WEIGHTS_FILE = WEIGHTS / "promise.json"
CLUES = ("sketch_cosine", "worse_side", "better_side", "length_ratio", "log_length")
LEVELS = 2000
RANKING = 2  # Raise it when levels change their meaning, so that runs choose their gates again.
LEVELS_PER_POINT = 250  # of a score, or of a margin
HIGHEST_FORECAST = 4.2
# By the clues, about 1 in 300 pairs that score 3 or more lies past this level.
WORTH_A_FORECAST = 1070


def clues(
    table: WordTable, cosines: Floats, keys: tuple[Ints, Ints], lengths: tuple[Ints, Ints]
) -> Floats:
    """The values of `CLUES` for each pair."""
    ratio = np.minimum(*lengths) / np.maximum(*lengths)
    return np.column_stack([cosines, table.matched(*keys), ratio, np.log(np.add(*lengths))])


def promise_levels(pair_clues: Floats) -> Ints:
    """Whole numbers from 0, the most promising, to `LEVELS` - 1."""
    weights = _weights()
    log_odds = pair_clues @ [weights[name] for name in CLUES] + weights["intercept"]
    return np.clip((20 - log_odds) * (LEVELS / 50), 0, LEVELS - 1).astype(np.int16)


def worth_a_forecast(levels: Floats, min_score: float) -> Flags:
    return levels < WORTH_A_FORECAST + LEVELS_PER_POINT * max(0, 3 - min_score)


def forecast_levels(scores: Floats) -> Floats:
    levels: Floats = LEVELS_PER_POINT * (HIGHEST_FORECAST - scores).clip(0)
    return levels


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())
    return weights
