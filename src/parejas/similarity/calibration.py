"""From a pair's features to a score from 0 to 4 and a confidence: the content of `scorer.json`."""

from collections.abc import Callable
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from parejas.arrays import Columns, Floats
from parejas.errors import InputError
from parejas.similarity.conflicts.detection import CONFLICTS
from parejas.similarity.features import MEANING
from parejas.similarity.judge import JUDGE_CONFLICTS, JUDGE_DISTANCES
from parejas.similarity.models import Export, ensure_export, portable
from parejas.similarity.wording import WORDING

# A conflict pulls a score towards this one: "something important differs".
CONFLICTED = 2
# Distance is bent at the first of these, and left alone from the second on.
BEND, STRAIGHT = 1.2, 2.4
CONFIDENCE_TERMS = ("constant", "score", "middle", "conflict")
GUESSING = 0.25  # The chance that a blind score is within 0.5 of any gold.


class Data(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)


class Member(Data):
    """A model that was fitted for. `Export` explains the fields."""

    model: str
    fingerprint: tuple[float, ...]
    spread: tuple[float, float]

    @classmethod
    def of(cls, model: str, export: Export) -> Self:
        start, spread = (np.round(own, 5).tolist() for own in (export.fingerprint, export.spread))
        return cls(model=portable(model), fingerprint=start, spread=spread)

    def is_model_of(self, export: Export) -> bool:
        same_size = len(export.fingerprint) == len(self.fingerprint)
        return same_size and np.allclose(export.fingerprint, self.fingerprint, atol=1e-3)

    def export(self, say: Callable[[str], None], since: str, judge: bool = False) -> Export:
        """`since` ends the error for a model that has changed."""
        export = ensure_export(self.model, say, judge)
        if not self.is_model_of(export):
            raise InputError(f"The model {self.model} has changed since {since}")
        return export


class Models(Data):
    members: list[Member] = Field(max_length=4)
    judge: Member | None = None

    def distance_names(self) -> list[str]:
        numbered = (f"{name}{i}" for i, _ in enumerate(self.members, 1) for name in MEANING)
        return [*numbered, *WORDING, *(JUDGE_DISTANCES if self.judge else ())]

    def conflict_names(self) -> list[str]:
        return [*(CONFLICTS if self.members else ()), *(JUDGE_CONFLICTS if self.judge else ())]


class Calibration(Models):
    format: Literal[1] = 1
    distances: dict[str, Annotated[float, Field(ge=0)]]
    bend: float = Field(ge=0, le=STRAIGHT)  # what a distance of BEND takes off the score
    conflicts: dict[str, Annotated[float, Field(ge=0, le=1)]]
    # Logistic weights for the chance that the score is within 0.5 of the mean of human scores.
    confidence: dict[str, float] | None = None
    cross_validated: dict[
        str, dict[str, int | float | None]
    ] = {}  # by set; only for people to read

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        unknown = self.distances.keys() - set(self.distance_names())
        unknown |= self.conflicts.keys() - set(self.conflict_names())
        unknown |= (self.confidence or {}).keys() - set(CONFIDENCE_TERMS)
        if unknown:
            raise ValueError(f"unknown features: {', '.join(sorted(unknown))}")
        return self

    def similarity(self, features: Columns, stretch: Floats | float = 1) -> Floats:
        """The score before conflicts. There is no intercept, so identical sentences score 4."""
        distance = stretch * _weighted_sum(self.distances, features)
        return 4 - np.interp(distance, [0, BEND, STRAIGHT, 4], [0, self.bend, STRAIGHT, 4])

    def scores(self, features: Columns, stretch: Floats | float = 1) -> Floats:
        similarity = self.similarity(features, stretch)
        kept = np.ones(len(similarity))
        for name, weight in self.conflicts.items():
            kept *= 1 - weight * features[name]
        return pulled_down(similarity, 1 - kept)

    def confidence_terms(self, features: Columns) -> Columns:
        """People agree most at the two ends of the scale."""
        scores = self.scores(features)
        terms = (
            np.ones_like(scores),
            scores,
            scores * (4 - scores),
            self.similarity(features) - scores,
        )
        return dict(zip(CONFIDENCE_TERMS, terms, strict=True))

    def confidences(self, features: Columns, familiarity: Floats) -> Floats:
        """In percent, or NaN without a fit. On unfamiliar text it falls towards a guess's."""
        if self.confidence is None:
            return np.full(len(familiarity), np.nan)
        log_odds = _weighted_sum(self.confidence, self.confidence_terms(features))
        chance = np.exp(-np.logaddexp(0, -log_odds))
        return np.round(100 * (chance - (1 - familiarity) * np.maximum(0, chance - GUESSING)))

    def for_model(self, export: Export) -> Self:
        """For another first model, a guess that puts unrelated sentences at the same low score."""
        if self.members[0].is_model_of(export):
            return self
        cosine, alignment = np.divide(self.members[0].spread, np.maximum(export.spread, 1e-3))
        stretch = {"cosine1": cosine, "better_side1": alignment, "worse_side1": alignment}
        distances = {name: w * float(stretch.get(name, 1)) for name, w in self.distances.items()}
        return self.model_copy(update={"distances": distances, "confidence": None})


def pulled_down(scores: Floats, conflict: Floats) -> Floats:
    """A conflict, from 0 to 1, takes that share of a score's part over `CONFLICTED`."""
    return scores - conflict * np.maximum(0, scores - CONFLICTED)


def _weighted_sum(weights: dict[str, float], columns: Columns) -> Floats:
    total = np.zeros(len(next(iter(columns.values()))))
    for name, weight in weights.items():
        total += weight * columns[name]
    return total
