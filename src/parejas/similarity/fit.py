"""Fits a calibration to labelled pairs."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares
from sklearn.linear_model import LogisticRegression

from parejas.arrays import Columns, Flags, Floats, Ints, rows_of
from parejas.similarity.calibration import (
    BEND,
    CONFIDENCE_TERMS,
    STRAIGHT,
    Calibration,
    Models,
)
from parejas.similarity.conflicts.detection import SURE

FOLDS = 5
RIDGE = 0.5
CONFLICT_RIDGE = 0.3  # towards a half, so that a conflict with few examples still counts
# Enough to put sentences that are otherwise the same under 3. On short examples a judge makes the
# rules look needless, and then misses the same change in a long sentence.
SURE_AT_LEAST = 0.7


@dataclass(frozen=True)
class Sample:
    features: Columns
    gold: Floats
    weights: Floats
    # 0 for a pair on the scale to fit. Each auxiliary set has a number, and a stretch of its own,
    # so that it informs the weights and not the scale.
    groups: Ints
    judged: Flags  # People scored it on that scale, so it can calibrate the confidence.
    folds: Ints

    def rows(self, chosen: Flags) -> Sample:
        arrays: Columns = {name: rows for name, rows in vars(self).items() if name != "features"}
        return Sample(rows_of(self.features, chosen), **rows_of(arrays, chosen))


def fit_scores(models: Models, sample: Sample) -> Calibration:
    distances, conflicts = models.distance_names(), models.conflict_names()
    cuts = np.cumsum([len(distances), len(conflicts), 1])
    auxiliary = int(sample.groups.max())

    def calibration(parameters: Floats) -> Calibration:
        distance, conflict, bend, _ = (part.tolist() for part in np.split(parameters, cuts))
        return Calibration(
            **dict(models),
            distances=dict(zip(distances, distance, strict=True)),
            conflicts=dict(zip(conflicts, conflict, strict=True)),
            bend=bend[0],
        )

    def residuals(parameters: Floats) -> Floats:
        distance, conflict, bend, stretches = np.split(parameters, cuts)
        stretch = np.append(1, stretches)[sample.groups]
        errors = calibration(parameters).scores(sample.features, stretch) - sample.gold
        priors = RIDGE * distance, CONFLICT_RIDGE * (conflict - 0.5), bend - BEND
        return np.concatenate([errors * np.sqrt(sample.weights), *priors])

    sizes = [len(distances), len(conflicts), 1, auxiliary]
    start = np.repeat([4 / len(distances), 0.8, BEND, 1], sizes)
    bounds = np.repeat([0, 0, 0.3, 0.2], sizes), np.repeat([20, 1, STRAIGHT - 0.3, 5], sizes)
    bounds[0][cuts[0] : cuts[1]] = [SURE_AT_LEAST * (name in SURE) for name in conflicts]
    return calibration(least_squares(residuals, start, bounds=bounds, ftol=1e-6).x.round(4))


def fit(models: Models, sample: Sample) -> tuple[Calibration, Floats]:
    """The calibration, and each pair's score from a fit that did not see it."""
    terms = np.empty((len(sample.gold), len(CONFIDENCE_TERMS)))
    for fold in np.unique(sample.folds):
        held = sample.folds == fold
        unseen = fit_scores(models, sample.rows(~held)).confidence_terms(sample.rows(held).features)
        terms[held] = np.column_stack(list(unseen.values()))
    scores = terms[:, CONFIDENCE_TERMS.index("score")]

    own = sample.judged
    # One pair of each outcome keeps the fit finite for a set that is always or never close.
    rows = np.vstack([terms[own], *[terms[own].mean(0)] * 2])
    close = np.append(np.abs(scores - sample.gold)[own] <= 0.5, [True, False])
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, close)
    confidence = dict(zip(CONFIDENCE_TERMS, model.coef_[0].round(4).tolist(), strict=True))
    return fit_scores(models, sample).model_copy(update={"confidence": confidence}), scores
