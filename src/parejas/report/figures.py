"""The figures of a run: `report.json`, and what `parejas.mine` returns."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from parejas.evaluation.figures import Evaluation
from parejas.store.manifest import Input


class Step(BaseModel):
    """One step of the funnel. `found` is `kept` plus all that was dropped."""

    found: int
    dropped: dict[str, int]  # by reason
    kept: int

    @classmethod
    def of(cls, found: int, dropped: Mapping[str, int]) -> Step:
        reasons = {reason: count for reason, count in dropped.items() if count}
        return cls(found=found, dropped=reasons, kept=found - sum(reasons.values()))

    def notes(self, what: str) -> list[str]:
        return [f"Dropped {n:,} of {self.found:,} {what}: {why}" for why, n in self.dropped.items()]


class Recall(BaseModel):
    """The gate's recall, without copies and with each cluster of templates once."""

    gated: bool  # False when every candidate was scored
    estimate: float | None  # None without a gate, or when no pair was found
    found: int
    missed: float
    sampled: int
    neighbours: int


class Report(BaseModel):
    version: str
    inputs: list[Input]
    settings: dict[str, Any]
    scorers: list[dict[str, Any]]  # the one that mined, and any that rescored
    calibrated: bool
    evaluation: Evaluation | None
    documents: Step
    sentences: Step
    pairs: Step
    removed: dict[str, int]  # what cleaning took out of the text, or repaired
    syndicated: int  # documents that are a copy of another
    other_kinds: dict[str, int]  # candidates of the kinds that were not wanted, and not scored
    unread_dates: int
    problems: list[str]  # the first few of each file
    sentences_scored: int
    kinds: dict[str, int]  # of the pairs written
    histogram: list[int]  # of every pair that the last scorer saw, in equal bins from 0 to 4
    examples: list[dict[str, Any]]  # rows like those of `pairs/`, from every band of score
    recall: Recall
    seconds: dict[str, float] = {}  # by stage
