"""What a user asks of an export."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, ValidationError

from parejas.errors import InputError
from parejas.settings import Kind

Format = Literal["parquet", "jsonl", "csv", "semeval", "huggingface"]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    format: Format | None = None
    training: Literal["positives", "scored", "triplets"] | None = None
    min_score: float | None = Field(None, ge=0, le=4)
    max_score: float = Field(4, ge=0, le=4)
    min_confidence: float | None = Field(None, ge=0, le=100)
    kinds: list[Kind] = []
    sources: list[str] = []
    exclude: list[str] = []
    keep_sampled: bool = False
    count: int | None = Field(None, ge=1)
    seed: int = Field(0, ge=0, lt=2**63)
    splits: bool = False
    shares: tuple[PositiveFloat, PositiveFloat, PositiveFloat] | None = None
    licences: dict[str, str] = {}
    overwrite: bool = False
    since: int | None = Field(None, ge=-1)


def checked_request(given: Mapping[str, Any]) -> Request:
    try:
        request = Request(**given)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{problem['loc'][0]} cannot be {problem['input']!r}. {problem['msg']}."
        ) from None
    if (request.min_score or 0) > request.max_score:
        raise InputError("--min-score is above --max-score.")
    if request.training and request.format == "semeval":
        raise InputError("The SemEval format has no place for a training export. Choose another.")
    if request.since is not None and (request.training or request.count):
        raise InputError(
            "--since writes every change by pair_id, so not with --training or --count."
        )
    return request.model_copy(update={"splits": request.splits or bool(request.shares)})
