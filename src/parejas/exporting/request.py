"""What a user asks of an export."""

from typing import Literal

from pydantic import Field, PositiveFloat

from parejas.errors import InputError
from parejas.settings import Checked, Kind

Format = Literal["parquet", "jsonl", "csv", "semeval", "huggingface"]


class Request(Checked):
    format: Format | None = None
    training: Literal["positives", "scored", "triplets"] | None = None
    min_score: float | None = Field(None, ge=0, le=4)
    max_score: float = Field(4, ge=0, le=4)
    min_confidence: float | None = Field(None, ge=0, le=100)
    kinds: list[Kind] = Field([])
    sources: list[str] = Field([])
    exclude: list[str] = Field([])
    keep_sampled: bool = False
    count: int | None = Field(None, ge=1)
    seed: int = Field(0, ge=0, lt=2**63)
    splits: bool = False
    shares: tuple[PositiveFloat, PositiveFloat, PositiveFloat] | None = Field(None, strict=False)
    licences: dict[str, str] = Field({})
    overwrite: bool = False
    since: int | None = Field(None, ge=-1)

    def checked(self) -> Request:
        """Refuses choices that do not go together. Shares imply splits."""
        if (self.min_score or 0) > self.max_score:
            raise InputError("--min-score is above --max-score.")
        if self.training and self.format == "semeval":
            raise InputError(
                "The SemEval format has no place for a training export. Choose another."
            )
        if self.since is not None and (self.training or self.count):
            raise InputError(
                "--since writes every change by pair_id, so not with --training or --count."
            )
        return self.model_copy(update={"splits": self.splits or bool(self.shares)})
