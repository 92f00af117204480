"""The figures of a run: `report.json`, and what `parejas.mine` returns."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, Field

from parejas.evaluation.figures import Evaluation
from parejas.store.manifest import Increment, Input

SILENT_AFTER = 3  # increments
SHOWN_INCREMENTS = 14  # the latest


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


class Volume(BaseModel):
    documents: int
    sentences: int
    pairs: int  # that have a side in those documents


class Source(BaseModel):
    name: str
    total: Volume
    recent: dict[int, Volume]  # by increment, for the latest ones
    increments: int  # how many have its documents
    last: int  # the increment of its newest document


class Report(BaseModel):
    """The counts are of the whole run. `inputs`, `problems` and `seconds` are of one increment."""

    version: str
    inputs: list[Input]
    settings: dict[str, Any]
    scorers: list[dict[str, Any]]  # the one that mined, and any that rescored
    calibrated: bool
    evaluation: Evaluation | None
    increments: list[Increment]
    sources: list[Source]  # the largest
    source_count: int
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
    unchanged: bool = Field(
        default=False, exclude=True
    )  # The call that returned this found nothing new.

    @property
    def increment(self) -> Increment:
        return self.increments[-1]

    def summary(self) -> dict[str, str]:
        """The main figures, in words."""
        last, sentences, estimate = self.increment, self.sentences, self.recall.estimate
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in self.kinds.items())
        change = (
            f"{last.number}: {last.documents_added:,} documents added and "
            f"{last.documents_removed:,} removed, {last.pairs_added:,} pairs added and "
            f"{last.pairs_withdrawn:,} withdrawn"
        )
        news = max(
            [own.finished for own in self.increments if own.documents_added] or [last.finished]
        )
        silent = sum(map(self.is_silent, self.sources))
        figures = {
            "Increment": f"still {last.number}" if self.unchanged else last.number and change,
            "Last news": self.unchanged
            and f"{news:%Y-%m-%d}, {(datetime.now(UTC) - news).days} days ago",
            "Documents": f"{self.documents.kept:,}",
            "Sentences": f"{sentences.kept:,} ({sentences.found - sentences.kept:,} dropped)",
            "Pairs": f"{self.pairs.kept:,} scoring {self.settings['min_score']:g} or more"
            + (f" ({kinds})" if kinds else ""),
            "Left out": ", ".join(f"{n:,} {kind}" for kind, n in self.other_kinds.items()),
            "Gate recall": estimate and f"about {estimate:.1%}",
            "Pearson": self.evaluation and f"{self.evaluation.size_weighted_pearson:.3f} on gold",
            "Silent": silent and f"{silent:,} of {self.source_count:,} sources",
        }
        return {name: str(value) for name, value in figures.items() if value}

    def notes(self) -> list[str]:
        """What a user should know of the input."""
        notes = [*self.problems, *self.documents.notes("records")]
        if self.sentences.kept < self.sentences.found / 2:
            notes += self.sentences.notes("sentences")
        if self.unread_dates:
            notes.append(f"Dates that could not be read: {self.unread_dates:,}")
        if silent := [source.name for source in self.sources if self.is_silent(source)]:
            notes.append(f"Sources that have gone silent: {', '.join(silent)}")
        return notes

    def is_silent(self, source: Source) -> bool:
        """Whether it gave news more than once, and none to the latest increments that had any."""
        later = [i for i in self.increments[source.last + 1 :] if i.documents_added]
        return source.increments > 1 and len(later) >= SILENT_AFTER
