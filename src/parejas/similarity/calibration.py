"""From a pair's features to a score from 0 to 4 and a confidence."""

from typing import Self

import numpy as np
from pydantic import BaseModel

from parejas.arrays import Floats
from parejas.similarity.features import FEATURES
from parejas.similarity.models import Export
from parejas.similarity.words import WEIGHTS

CALIBRATION_FILE = WEIGHTS / "calibration.json"


def scale(distance: Floats) -> Floats:
    """Differences take points off, with no intercept, so identical sentences score exactly 4."""
    return np.clip(4 - distance, 0, 4)


def confidence_terms(scores: Floats) -> Floats:
    """People agree most at the two ends of the scale."""
    return np.column_stack([np.ones_like(scores), scores, scores * (4 - scores)])


class Calibration(BaseModel):
    weights: dict[str, float]
    # Logistic, for the chance that the score is within 0.5 of the mean of human scores.
    # There is none for a model that was not fitted.
    confidence: tuple[float, float, float] | None
    # Those of the model that was fitted: see `Export`.
    fingerprint: tuple[float, ...]
    spread: tuple[float, float]

    @property
    def fitted(self) -> bool:
        return self.confidence is not None

    def scores(self, features: Floats) -> Floats:
        distance = features @ np.array([self.weights[name] for name in FEATURES])
        return scale(distance).round(3)

    def confidences(self, scores: Floats) -> Floats:
        """In percent, or NaN without a fit."""
        if self.confidence is None:
            return np.full_like(scores, np.nan)
        odds: Floats = np.exp(confidence_terms(scores) @ self.confidence)
        return np.round(100 * odds / (1 + odds))

    def for_model(self, export: Export) -> Self:
        """For another model, a guess that puts unrelated sentences at the same low score."""
        if len(export.fingerprint) == len(self.fingerprint) and np.allclose(
            export.fingerprint, self.fingerprint, atol=1e-3
        ):
            return self
        cosine, alignment = np.divide(self.spread, np.maximum(export.spread, 1e-3))
        stretch = {"cosine": cosine, "better_side": alignment, "worse_side": alignment}
        weights = {name: value * stretch.get(name, 1) for name, value in self.weights.items()}
        return self.model_copy(update={"weights": weights, "confidence": None})


def calibration_for(export: Export) -> Calibration:
    return Calibration.model_validate_json(CALIBRATION_FILE.read_bytes()).for_model(export)
