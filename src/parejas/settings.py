"""The settings of a mining run: one validated model, read from TOML."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from parejas.corpus.text import read_text
from parejas.errors import InputError

Kind = Literal["paraphrase", "copy", "template", "contains"]
PROFILES = ("fast", "accurate", "lexical")
WORKER_WAIT = 600.0


class Checked(BaseModel):
    """What a user asks of a command."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    @classmethod
    def load(cls, overrides: Mapping[str, Any], config: Path | None = None) -> Self:
        """The defaults, under the TOML file's values, under `overrides`."""
        text = read_text(config) if config else ""
        try:
            return cls(**(tomllib.loads(text) | dict(overrides)))
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{config} is not valid TOML: {error}.") from None
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0])
            where = "" if name in overrides else f"{config}, line {_line_of(name, text)}: "
            if problem["type"] != "extra_forbidden":
                cause = f"{name} cannot be {problem['input']!r}. {problem['msg']}."
            elif close := difflib.get_close_matches(name.lower(), cls.model_fields, n=1):
                cause = f"There is no setting {name}. Did you mean {close[0]}?"
            else:
                cause = f"There is no setting {name}. These exist: {', '.join(cls.model_fields)}."
            raise InputError(where + cause) from None


class Settings(Checked):
    """`config/parejas.toml` explains each one."""

    scorer: str = Field("fast", min_length=1)
    model: str | None = Field(None, min_length=1)
    rescore: str | None = Field(None, min_length=1)
    gold: list[str] = []
    gold_scale: Literal[4, 5] = 4
    min_score: float = Field(3.0, ge=0, le=4)
    recall: float = Field(0.97, gt=0, le=1)
    exhaustive: bool = False
    same_document: bool = False
    different_outlets: bool = False
    window_days: int | None = Field(None, ge=0, le=1_000_000)
    kinds: list[Kind] = Field(["paraphrase"], min_length=1)
    keep_doubtful: bool = False
    pairs_per_sentence: int = Field(8, ge=1)
    text_field: str | None = Field(None, min_length=1)
    id_field: str | None = Field(None, min_length=1)
    outlet_field: str | None = Field(None, min_length=1)
    url_field: str | None = Field(None, min_length=1)
    date_field: str | None = Field(None, min_length=1)
    title_field: str | None = Field(None, min_length=1)
    workers: int | None = Field(None, ge=1)
    scheduler: str | None = Field(None, min_length=1)
    worker_wait: float = Field(WORKER_WAIT, ge=0)

    def fields(self) -> dict[str, str]:
        """The names that the user gives, by what each field holds."""
        return {k.removesuffix("_field"): v for k, v in self if k.endswith("_field") and v}

    def portable(self) -> Settings:
        """With the user's folders named so that they are found from anywhere."""
        named = {name: getattr(self, name) for name in ("scorer", "model", "rescore")}
        folders = {k: Path(v).expanduser() for k, v in named.items() if v and v not in PROFILES}
        return self.model_copy(
            update={name: str(path.absolute()) for name, path in folders.items() if path.is_dir()}
        )


def _line_of(name: str, toml: str) -> int:
    key = re.search(rf"""^[ \t\["']*{re.escape(name)}(?![\w-])""", toml, re.MULTILINE)
    return toml.count("\n", 0, key.start() if key else 0) + 1
