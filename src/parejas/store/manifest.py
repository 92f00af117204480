"""What a run has committed. Shard files that it does not name are work in progress."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

FORMAT = 1


class Input(BaseModel):
    path: str
    digest: str
    against: bool


class Increment(BaseModel):
    number: int
    finished: datetime
    inputs: list[Input]
    settings: dict[str, Any]
    digests: dict[str, str] = {}  # of the content of the settings that name a user's files
    scorers: list[dict[str, Any]]
    files: dict[str, list[str]]  # by table, as paths inside the state folder
    report: dict[str, Any]


class Manifest(BaseModel):
    program: Literal["parejas"]
    format: int
    increments: list[Increment]
