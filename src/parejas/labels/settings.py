"""The settings of `parejas labels aggregate`. `config/labels.toml` explains each one."""

from typing import Literal

from pydantic import Field

from parejas.settings import Checked


class Settings(Checked):
    task: Literal["similarity", "entailment", "classes"] | None = None
    method: Literal["majority", "dawid-skene"] = "majority"
    votes: int | None = Field(None, ge=1, le=100)
    control_accuracy: float = Field(0.65, ge=0, le=1)
    seed: int = 0
    skip_bad: bool = False
    item_column: str | None = Field(None, min_length=1)
    worker_column: str | None = Field(None, min_length=1)
    label_column: str | None = Field(None, min_length=1)
